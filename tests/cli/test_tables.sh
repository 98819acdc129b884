# Types, times, and tables about nodes.
source "$(dirname "$0")/common.sh"

meander generate blocks --nodes 60 --blocks 2 -o graph.txt --labels groups.tsv
awk 'BEGIN { print "when,source,kind,target" } { print 1600000000 + NR "," $1 "," (NR % 2 ? "call" : "text") "," $2 }' graph.txt >log.csv
meander info log.csv --type-column kind --timestamp-column when --json | at_least edge_types 2
meander embed log.csv --type-column kind --timestamp-column when --dim 4 -o typed.tsv 2>said.txt
grep -q 'leaves out the edge types and timestamps' said.txt
meander embed graph.txt --dim 4 | cmp - typed.tsv

awk 'BEGIN { print "node,type"; for (u = 0; u < 60; ++u) print u "," (u < 20 ? "shop" : "buyer") }' >types.csv
awk 'BEGIN { print "staff,id"; for (u = 0; u < 20; ++u) print 100 + u % 7 "," u }' >shops.csv
awk 'BEGIN { print "id,age"; for (u = 20; u < 60; ++u) print u "," (u == 33 ? 900 : 30 + u % 9) }' >buyers.csv
meander anomalies graph.txt --node-types types.csv --features shops.csv --features buyers.csv >scores.tsv
[ "$(tail -n +2 scores.tsv | sort -gr -k2 | awk 'NR == 1 { print $1 }')" = 33 ]
fails 1 'none for the node' anomalies graph.txt --features shops.csv
fails 2 --id-column info graph.txt --id-column id

printf 'a likes b\nb knows c\nc likes a\n' >facts.txt
meander info facts.txt --triples --json | at_least edge_types 2

awk 'BEGIN { print "user,item"; for (u = 0; u < 30; ++u) for (k = 0; k < 3; ++k) print u "," (u + k) % 9 }' >ratings.csv
printf 'id,title\n3,Up\n4,Heat\n' >titles.csv
fails 1 --side recommend ratings.csv --names titles.csv
meander recommend ratings.csv --names titles.csv --side item | grep -c Heat >/dev/null
printf 'user,item\n0,3\n1,4\n' >test.csv
{ cat test.csv; sed -n '2,9p' ratings.csv; } >leaky.csv
[ "$(meander evaluate recommendations ratings.csv --test leaky.csv)" = "$(meander evaluate recommendations ratings.csv --test test.csv)" ]

meander embed graph.txt --dim 8 -o plain.npy
meander embed graph.txt --directed --dim 8 -o directed.npy
fails 1 --undirected embed graph.txt --directed --extend plain.npy
fails 1 --directed embed graph.txt --extend directed.npy
meander neighbors plain.npy --save-index index.bin >/dev/null
cp index.bin index.safetensors
meander neighbors index.bin | cmp - <(meander neighbors index.safetensors)

head -c 70000000 /dev/zero | tr '\0' x >line.txt
fails 1 line.txt info line.txt

if command -v setfacl >/dev/null && touch secret.tsv && chmod 600 secret.tsv && setfacl -m u:nobody:rw secret.tsv; then
    before=$(getfacl secret.tsv)
    meander embed graph.txt --dim 4 -o secret.tsv
    [ "$(getfacl secret.tsv)" = "$before" ]
fi
