source "$(dirname "$0")/common.sh"

meander generate lfr --nodes 300 --edges 2000 -o graph.txt --labels groups.tsv
meander communities graph.txt --labels groups.tsv -o found.csv --tree tree.tsv --plot tree.svg --plot-quality quality.svg --json | at_least ami 0.95
grep -q '^node,community,level1' found.csv
[ "$(lines found.csv)" = 301 ]
meander communities graph.txt --scan --labels groups.tsv -o scan.tsv --plot scan.svg --json | at_least communities 3
meander communities graph.txt --time 1 --stability linearized -o flat.tsv --json | at_least stability 0.5
fails 2 '.tsv or .csv' communities graph.txt -o found.json
fails 2 'one partition' communities graph.txt --time 1 --scan

awk 'NR % 4 == 1' groups.tsv >few.tsv
meander classify graph.txt --labels few.tsv --test groups.tsv -o labels.tsv --plot hops.svg --json | at_least test_accuracy 0.85
sed '1!s/$/.0/' few.tsv >floats.tsv
meander classify graph.txt --labels floats.tsv --test groups.tsv -o labels.tsv --json | at_least test_accuracy 0.85
meander embed graph.txt --dim 16 -o features.tsv
meander classify graph.txt --features features.tsv --labels few.tsv --epochs 50 --save-model nodes.safetensors -o first.tsv
meander classify graph.txt --features features.tsv --model nodes.safetensors -o again.tsv
[ "$(sed -n 2p first.tsv)" = "$(sed -n 2p again.tsv)" ]
fails 2 'needs --features' classify graph.txt --labels few.tsv --save-model no.safetensors

awk 'NR > 1 && NR % 20 == 0 { for (k = 2; k <= NF; ++k) $k = -4 * $k } { print }' OFS='\t' features.tsv >odd.tsv
awk 'NR > 1 { print $1, NR % 20 == 0 ? "spam" : "fine" }' features.tsv >truth.txt
meander anomalies graph.txt --features odd.tsv --test truth.txt --normal fine -o scores.tsv --plot energy.svg --json | at_least score 0.95
meander anomalies graph.txt --features odd.tsv --labels truth.txt --normal fine --save-model odd.safetensors -o first.tsv
meander anomalies graph.txt --features odd.tsv --model odd.safetensors -o again.tsv
cmp first.tsv again.tsv
# Each kind of model finds its columns by name.
awk '{ first = $2; $2 = $3; $3 = $5; $5 = first; print }' OFS='\t' odd.tsv >shuffled.tsv
meander train graph.txt --features odd.tsv --eta 0 --alpha 0 --beta 1 --self-loops all --epochs 2 -o links.safetensors
for use in 'anomalies --model odd.safetensors' 'classify --model nodes.safetensors' 'predict --top 9 --model links.safetensors'; do
    meander $use graph.txt --features odd.tsv -o first.tsv
    meander $use graph.txt --features shuffled.tsv -o again.tsv
    cmp first.tsv again.tsv
done
sed 's/$/ checked/' truth.txt >noted.txt
fails 1 'both normal and anomalous' anomalies graph.txt --features odd.tsv --test noted.txt --normal fine
meander anomalies graph.txt --features odd.tsv --test noted.txt --normal fine --label-column 2 -o scores.tsv --json | at_least score 0.95
fails 1 '--normal' anomalies graph.txt --features odd.tsv --labels truth.txt
fails 1 'no anomaly detector' anomalies graph.txt --features odd.tsv --model nodes.safetensors

printf 'Cats purr and sleep\nstocks fall, bonds rise\n\ncats sleep\nbonds and stocks\n' >corpus.txt
printf '0 pets\n1 money\n' >topics.txt
meander classify corpus.txt --text --labels topics.txt -o topics.tsv
grep -q '^3	pets' topics.tsv
grep -q '^4	money' topics.tsv
printf 'paper,author\np1,ann\np2,ann\np3,bo\np4,bo\n' >wrote.csv
meander embed wrote.csv --dim 2 -o named.npy
meander anomalies wrote.csv --features named.npy -o scores.tsv
printf 'ann,mit\nbo,mit\n' >works.csv
meander info wrote.csv --meta-path --json | at_least components 2
meander info wrote.csv --meta-path --then works.csv --json | at_least edges 6
