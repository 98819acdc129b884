# The arguments are the program and the command that starts three ranks.
source "$(dirname "$0")/../cli/common.sh"
launch=("${@:2}")
meander() { "${launch[@]}" "$program" "$@"; }

printf 'source target\n1 2\n2 3\n3 1\n3 4\n4 5\n5 6\n6 4\n' >edges.txt
meander edges.txt -eps_ncv 5 --dim 2 --similarity autocovariance -o out.npy -eps_view >view.txt
grep -q '(ncv): 5' view.txt
[ "$(lines out.names.txt)" = 6 ]
meander edges.txt --dim 2 -o out.npy
cp out.npy before.npy
echo 7 >>edges.txt
fails 1 'line 9' edges.txt -o out.npy
[ "$(grep -c 'line 9' error.log)" = 1 ]
cmp out.npy before.npy
[ -z "$(find . -name '*.part')" ]
