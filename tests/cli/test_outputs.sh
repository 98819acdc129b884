source "$(dirname "$0")/common.sh"

meander generate lfr --nodes 1200 --edges 5000 -o graph.txt --labels groups.tsv
meander generate polarized --nodes 300 --edges 1500 -o signed.txt
meander embed graph.txt --dim 4 -o features.tsv
awk 'NR % 4 == 1' groups.tsv >few.tsv
awk 'NR > 1 { print $1, NR % 20 == 0 }' groups.tsv >odd.txt

# The same bytes on any number of threads, and a full disk leaves them whole.
check() {
    meander "$@" -q --threads 1 -o first.tsv
    for threads in 2 8; do
        meander "$@" -q --threads $threads -o out.tsv
        cmp first.tsv out.tsv
    done
    (ulimit -f 1; fails 1 'cannot write' "$@" -q --seed 1 -o out.tsv)
    cmp first.tsv out.tsv
}

check embed graph.txt --dim 8 --similarity pmi --memory 0
check embed graph.txt --dim 8 --preset deepwalk --pairs 100
check predict graph.txt --top 200 --method gelato --features features.tsv --epochs 1 --eta 0.1 --alpha 0 --beta 1
check predict graph.txt --top 200 --method autocovariance
check neighbors features.tsv
check polarization signed.txt
check communities graph.txt
check communities graph.txt --time 1
check classify graph.txt --labels few.tsv --epochs 10 --method mlp
check anomalies graph.txt --features features.tsv
check anomalies graph.txt --features features.tsv --labels odd.txt
[ -z "$(find . -name '*.part')" ]
