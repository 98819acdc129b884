# Models that were saved in each format version still open, and give the numbers that they gave then. They were made
# from inputs like those below. Add a folder for each new version, and never rewrite one.
stored=$(realpath "$(dirname "$0")/models-v1")
second=$(realpath "$(dirname "$0")/models-v2")
third=$(realpath "$(dirname "$0")/models-v3")
source "$(dirname "$0")/common.sh"

meander generate ring-of-cliques --nodes 60 --blocks 6 -o graph.txt --labels groups.tsv
awk 'NR > 1 { print $1, $2 + $1 % 3, $1 * 7 % 11, $2 * $2 - $1 % 5 }' groups.tsv >features.txt

{
    meander predict graph.txt --features features.txt --model "$stored/gelato.safetensors" --node 9 --top 2
    meander predict graph.txt --features features.txt --model "$stored/multiscale.safetensors" --node 9 --top 1
    meander classify graph.txt --features features.txt --model "$stored/diffusion.safetensors" | sed -n '2p;33p'
    meander anomalies graph.txt --features features.txt --model "$stored/wavelet.safetensors" | sed -n '2p;33p' | cut -f1,2
    mkdir set
    printf '1, 2\n2, 3\n4, 5\n5, 6\n' >set/S_A.txt
    printf '%s\n' 1 1 1 2 2 2 >set/S_graph_indicator.txt
    printf '%s\n' 0 1 0 0 2 0 >set/S_node_labels.txt
    meander explain set --model "$stored/gcn.safetensors" --examples -o out.json --json | grep -E '"(inputs|median_cost)"' | tr -d ,

    awk '{ print $0, 1600000000 + $1 * 1000 }' features.txt >timed.txt
    awk '{ print $1, $2, $1 % 10 ? 1 : -1 }' graph.txt >signed.txt
    echo '0 30' | meander predict graph.txt --directed --features timed.txt --model "$second/multiscale.safetensors" --candidates -
    meander predict signed.txt --model "$second/signed.safetensors" --node 9 --top 1
    meander recommend --model "$second/recommender.safetensors" --user 3 --top 1
    meander classify graph.txt --features features.txt --model "$second/trees.safetensors.gz" | sed -n '2p;33p'
    meander classify-graphs set --model "$second/substructures.safetensors"

    { echo node a b c; sed '1s/ [^ ]*$/ NULL/' features.txt; } >blank.txt
    meander classify graph.txt --features blank.txt --model "$third/named.safetensors" | sed -n '2p;33p'
    meander recommend --model "$third/recommender.safetensors" --user 3 --top 1
    meander neighbors "$third/index.safetensors" --node 9 --top 1
} >found.txt

cat "$stored/expected.txt" "$second/expected.txt" "$third/expected.txt" >expected.txt
paste found.txt expected.txt | awk '{
    for (k = 1; k <= NF / 2; ++k) {
        want = $(k + NF / 2)
        if (NF % 2 || ($k != want && (want + 0 != want || ($k - want) ^ 2 > 1e-6 * want ^ 2))) { print "differs:", $0; exit 1 }
    }
}'
[ "$(lines found.txt)" = "$(lines expected.txt)" ]
