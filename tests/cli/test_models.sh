source "$(dirname "$0")/common.sh"

meander generate blocks --nodes 200 --edges 900 --blocks 8 -o graph.txt --labels labels.tsv
awk 'NR > 1 { printf "%s", $1; for (k = 0; k < 8; ++k) printf ",%d", $2 == k; print "" }' labels.tsv >features.csv

meander train graph.txt --features features.csv -o model.safetensors
meander predict graph.txt --features features.csv --model model.safetensors --top 5 -o saved.tsv
meander predict graph.txt --features features.csv --top 5 -o fresh.tsv 2>said.log
grep -q 'the method is multiscale' said.log
cmp saved.tsv fresh.tsv
meander evaluate links graph.txt --features features.csv --epochs 2 >table.txt
[ "$(lines table.txt)" = 8 ]

# An interrupted training leaves a model that works.
"$program" train graph.txt --features features.csv --epochs 1000000 --patience 1000000 -o early.safetensors &
for _ in $(seq 600); do [ -e early.safetensors ] || sleep 0.1; done
kill $!
wait $! || true
meander predict graph.txt --features features.csv --model early.safetensors --node 3 --top 2 -o early.tsv
[ "$(lines early.tsv)" = 3 ]

head -n 150 features.csv >short.csv
fails 1 '150 rows' predict graph.txt --features short.csv
cut -d, -f1-4 features.csv >narrow.csv
fails 1 'takes 8 features, but there are 3' predict graph.txt --features narrow.csv --model early.safetensors
fails 1 'not a safetensors file' predict graph.txt --model graph.txt
fails 2 'needs --features' predict graph.txt --method gelato
fails 2 '--model has no effect on cosine' predict graph.txt --method cosine --features features.csv --model model.safetensors
