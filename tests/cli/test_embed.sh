source "$(dirname "$0")/common.sh"

meander generate blocks --nodes 600 --edges 4000 -o graph.txt --labels labels.tsv
[ "$(lines labels.tsv)" = 601 ]
meander info graph.txt --json | at_least largest_component 590

meander embed graph.txt --dim 8 -o one.txt --threads 1 2>said.log
grep -q 'read 600 nodes' said.log
[ "$(head -n 1 one.txt)" = "600 8" ]
gzip -c graph.txt | meander embed - --dim 8 -o eight.txt --threads 8 --quiet 2>said.log
cmp one.txt eight.txt
[ ! -s said.log ]
meander embed graph.txt --dim 2 >out.tsv
[ "$(head -n 1 out.tsv)" = "$(printf 'node\tx0\tx1')" ]
meander embed graph.txt --dim 2 -o out.npy --json | at_least nodes 600
[ "$(lines out.names.txt)" = 600 ]

meander embed graph.txt --dim 8 -o old.tsv --json | at_least steps 4
printf 'near 5\nfar near\n' >added.txt
meander embed added.txt --no-header --extend old.tsv -o new.tsv --json | at_least new_nodes 2
head -n 601 new.tsv | cmp - old.tsv
meander neighbors new.tsv --node far --top 2 | cut -f 2 | grep -qx 5
fails 2 '--dim has no effect' embed added.txt --extend old.tsv --dim 4
fails 1 'shorter time' embed graph.txt --time 5000

fails 2 'EDGES' embed
fails 2 'at least 1' embed graph.txt --dim 0
fails 2 'whole number' embed graph.txt --seed -1
fails 2 '-o' embed graph.txt --json
fails 2 'overwrite the input' embed graph.txt -o ./graph.txt
fails 1 'cannot write' embed missing.txt -o no/such/folder.txt
fails 1 'missing.txt' embed missing.txt -o one.txt
gzip -c graph.txt >whole.gz
head -c 2000 whole.gz >cut.gz
fails 1 'unexpected end' embed cut.gz -o one.txt
printf 'a b,c\nc,d\n' >spaces.csv
fails 1 "'a b'" embed spaces.csv -o one.txt
(ulimit -f 8; fails 1 'cannot write' embed graph.txt -o one.txt)

# A signal while the command waits for its input.
mkfifo slow
"$program" embed slow -o one.txt &
exec 3>slow
kill $!
wait $! || true

cmp one.txt eight.txt
[ -z "$(find . -name '*.part')" ]
