source "$(dirname "$0")/common.sh"

meander generate polarized --nodes 120 --edges 1500 --mixing 0.6 -o graph.txt --labels factions.tsv
for method in '' '--algorithm factorization'; do
    meander embed graph.txt --dim 1 $method -o out.tsv 2>said.log
    meander evaluate clusters out.tsv --labels factions.tsv --normalize --json | at_least ami 0.95
done
grep -q 'similarity is pole' said.log
meander polarization graph.txt --time 1 -o nodes.tsv --plot pairs.svg --json | at_least polarization 0.5
[ "$(lines nodes.tsv)" = 121 ]
meander predict graph.txt --negative --top 4 -o conflicts.tsv
[ "$(lines conflicts.tsv)" = 5 ]
meander evaluate links graph.txt --pole-scores existence >table.txt
grep -q 'pole, negative' table.txt
fails 1 'negative weight' embed graph.txt --similarity autocovariance
fails 1 'has none' predict graph.txt --unweighted --negative
