source "$(dirname "$0")/common.sh"

# Paths of 8 nodes, whose class is whether they have a node with the label 2.
mkdir set
awk 'BEGIN {
    for (g = 0; g < 60; ++g) {
        print g % 2 >"set/S_graph_labels.txt"
        for (k = 1; k <= 8; ++k) {
            print g + 1 >"set/S_graph_indicator.txt"
            print (g % 2 && k == 1 + g % 7 ? 2 : int(g / k) % 2) >"set/S_node_labels.txt"
            if (k > 1) printf "%d, %d\n%d, %d\n", 8 * g + k, 8 * g + k - 1, 8 * g + k - 1, 8 * g + k >"set/S_A.txt"
        }
    }
}'
printf 'Labels:\n0 C\n1 O\n2 amine N\nBonds:\n2 double\n' >names.txt
meander explain set --size 3 --rounds 2 --valence --save-model model.safetensors -o first.json --plot summary.svg \
    --plot-recourse recourse.svg --graph 3 --label-names names.txt --json | at_least coverage 0.7
grep -q '>amine N<' summary.svg
grep -q '"op": "relabel"' first.json
meander explain set --size 3 --rounds 2 --valence --model model.safetensors --threads 1 -o again.json
cmp first.json again.json
meander classify-graphs set --folds 5 -o classes.tsv --plot parts.svg --substructures parts.json --json | at_least accuracy 0.95
[ "$(head -1 classes.tsv)" = $'graph\tlabel\tprobability' ]
grep -q '"class": 1' parts.json
mkdir new
cp set/S_{A,graph_indicator,node_labels}.txt new
meander classify-graphs new --model model.safetensors | cut -f2 | tail -n +2 | cmp - set/S_graph_labels.txt
fails 1 '--model' classify-graphs new
rm new/S_node_labels.txt
fails 1 'learned from node labels' classify-graphs new --model model.safetensors
fails 2 '.json' explain set --model model.safetensors -o set/S_A.txt
fails 1 'no class 4' explain set --model model.safetensors --desired 4
meander explain set --published --rounds 0 --save-model gcn.safetensors -o again.json
sed -i '1s/.*/9/' set/S_node_labels.txt
meander explain set --model gcn.safetensors --rounds 0 --without importance -o again.json --json | at_least left_out 1
sed -i '$d' set/S_A.txt
fails 1 'cut short' explain set
