source "$(dirname "$0")/common.sh"

# Each user has most films of one of five genres. Both are numbered from 0, and there is no header.
awk 'BEGIN { srand(1); for (u = 0; u < 80; ++u) for (i = u % 5; i < 50; i += 5) if (rand() < 0.6) print u, i, 1 + i % 4 }' >ratings.txt
meander recommend ratings.txt --top 1 --save-model model.safetensors -o top.tsv
[ "$(head -n 1 top.tsv)" = "$(printf 'user\titem\tscore')" ]
[ "$(lines top.tsv)" = 81 ]
[ "$(awk 'NR > 1 && $1 % 5 == $2 % 5' top.tsv | wc -l)" -ge 75 ]
meander recommend --model model.safetensors --top 1 | cmp - top.tsv
meander evaluate recommendations ratings.txt --top 8 --json | at_least recall 0.9

printf 'ann 3\nann 8\n' >ann.txt
meander recommend ann.txt --model model.safetensors --top 4 | cut -f2,3 >ann.tsv
meander recommend --model model.safetensors --item 3 --item 8 --top 4 | cut -f2,3 | cmp - ann.tsv
[ "$(awk '$1 % 5 == 3' ann.tsv | wc -l)" = 4 ]
[ "$(meander recommend --model model.safetensors --similar 3 --top 5 | awk '$2 % 5 == 3' | wc -l)" = 5 ]
printf 'target,title\n3,"Up, again"\n8,Heat\n' >titles.csv
meander recommend --model model.safetensors --item 'Up, again' --item Heat --names titles.csv --top 4 | cut -f2,3 | cmp - ann.tsv
fails 1 "no user named 'bo'" recommend ratings.txt --user bo
fails 2 'EDGES' recommend

meander generate polarized --nodes 100 --edges 900 -o feuds.txt
printf '7 3\n0 1\n7 3\n' >pairs.txt
meander predict - --candidates pairs.txt <feuds.txt >scored.tsv
[ "$(cut -f1,2 scored.tsv | tr '\t\n' '  ')" = "source target 7 3 0 1 7 3 " ]
[ "$(head -n 1 scored.tsv | cut -f3,4)" = "$(printf 'score\tpositive')" ]
echo '7 nobody' >>pairs.txt
fails 1 "line 4" predict feuds.txt --candidates pairs.txt
