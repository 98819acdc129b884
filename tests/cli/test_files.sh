source "$(dirname "$0")/common.sh"

meander generate karate -o graph.txt --labels clubs.tsv

# A message names the flag that reads the file.
printf 'a is b\nb is c\n' >triples.txt
fails 1 '--source-column 1 and --target-column 3' info triples.txt --unweighted
meander info triples.txt --source-column 1 --target-column 3 --json | at_least nodes 3
printf 'p sp 2 1\na 1 2 5\n' >arcs.gr
fails 1 '--undirected' anomalies arcs.gr
meander anomalies arcs.gr --undirected -o out.tsv

# Two sides, display names, and graph files.
printf 'userId,movieId,rating\n1,1,5\n1,2,4\n2,1,3\n2,3,3\n' >ratings.csv
printf 'movieId,title\n1,Up\n2,Heat\n3,Alien\n' >titles.csv
meander embed ratings.csv --dim 2 --names titles.csv -o films.tsv --plot films.svg
grep -q 'Heat (movieId:2)' films.svg
meander neighbors films.tsv --names titles.csv --node Heat --top 1 | grep -q '^2	.*	movieId	Heat	'
meander split graph.txt -o parts
for format in graphml gexf; do
    meander communities graph.txt -o groups.$format
    gzip groups.$format
    meander info groups.$format.gz --json | at_least edges 78
    meander embed graph.txt --dim 2 -o placed.$format
done
[ "$(grep -c '<viz:position' placed.gexf)" = 34 ]

fails 2 '.tsv or .csv' communities graph.txt -o groups.parquet
fails 2 '.safetensors' train graph.txt -o model.pkl
fails 2 '--valid has no effect' train graph.txt --valid parts/test.txt -o model.safetensors
fails 2 '--floor has no effect' embed graph.txt --preset netmf --floor smallest
fails 2 '--dim has no effect' predict graph.txt --method adamic-adar --dim 8

# What is there already is not lost.
echo earlier >log
meander communities graph.txt -q -o /dev/stdout >>log
meander communities graph.txt -q -o /dev/fd/3 3>>log
[ "$(head -n 1 log)" = earlier ]
[ "$(lines log)" = 71 ]

meander embed graph.txt --dim 2 -o old.npy
gzip old.npy
cp old.names.txt kept.txt
meander neighbors old.npy.gz --node 33 -o near.tsv
fails 2 'overwrite the input' embed ratings.csv --dim 2 --start old.npy.gz -o old.npy
cmp old.names.txt kept.txt

mkfifo slow
set -m # Without job control, a background command ignores SIGQUIT.
(ulimit -c 0 && exec "$program" embed slow -o never.tsv) &
exec 3>slow
kill -QUIT $!
wait $! || true
[ -z "$(find . -name '*.part')" ]

if [ "$(id -u)" = 0 ]; then
    chown 12345:54321 out.tsv
    meander communities graph.txt -o out.tsv
    [ "$(stat -c %u:%g out.tsv)" = 12345:54321 ]
fi
if unshare -m mount --bind kept.txt near.tsv 2>/dev/null; then
    unshare -m sh -c "mount --bind kept.txt near.tsv && '$program' communities graph.txt -o near.tsv"
    meander communities graph.txt | cmp - kept.txt
    [ -z "$(find . -name '*.part')" ]
fi
