source "$(dirname "$0")/common.sh"

meander generate blocks --nodes 500 --edges 5000 --blocks 4 -o graph.csv --labels labels.csv
for recipe in "--similarity pmi" "--similarity pmi --memory 0" "--preset deepwalk" "--q 2 --similarity pmi" \
    "--continuous --time 2.5 --similarity pmi" "--choose-time --labels labels.csv"; do
    meander embed graph.csv --dim 6 $recipe -o out.npy --plot out.svg
    meander evaluate nodes out.npy --labels labels.csv --json | at_least micro_f1 0.9
done
grep -q '</svg>' out.svg
meander embed graph.csv --dim 4 --similarity pmi -o out.tsv
meander evaluate clusters out.tsv --labels labels.csv --json | at_least ami 0.8
meander embed graph.csv --dim 4 --similarity pmi --start out.tsv -o out.tsv
meander embed graph.csv --directed --dim 6 -o arcs.txt
[ "$(head -n 1 arcs.txt)" = "500 6" ]

meander neighbors out.tsv --node 3 --node 4 --top 5 -o near.tsv
[ "$(lines near.tsv)" = 11 ]
meander split graph.csv -o parts --valid 0.05
meander evaluate links parts/train.txt --test parts/test.txt --valid parts/valid.txt --method autocovariance \
    --plot curve.svg --json | at_least auc 0.65
meander predict graph.csv --method adamic-adar --top 7 -o links.csv
[ "$(head -n 1 links.csv)" = "source,target,score" ]
[ "$(lines links.csv)" = 8 ]

fails 1 "no node named 'nobody'" predict graph.csv --node nobody
echo 'nobody 1' >strangers.txt
fails 1 'matches no node' evaluate nodes out.tsv --labels strangers.txt
fails 1 '4 dimensions, but --dim is 8' embed graph.csv --dim 8 --start out.tsv
printf '1 2\n2 3\n' >tiny.txt
fails 1 'too small' split tiny.txt -o tiny
fails 1 'another split' split graph.csv -o parts
fails 2 'only be sampled' embed graph.csv --p 2 --algorithm factorization
fails 2 'whole steps' embed graph.csv --time 2.5
