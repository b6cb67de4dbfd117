#!/usr/bin/env bash
# Keeps what a release promises, in a folder that is never written again: freeze.sh VERSION
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
folder=tests/released/${1:?which version, such as 1.1?}
cadre=$PWD/build/cadre

./dev build
mkdir "$folder"
mkdir -p "$folder"/{include/cadre,game}
cp abi/cadre/*.h plugins/*/include/cadre/*.h "$folder/include/cadre"
python3 tests/released/contract.py "$cadre" >"$folder/contract.txt"

# Entity types, Representations, a presenter, a renderer and a spatial hierarchy.
for plugin in examples/{jeep,towers} plugins/{render_null,spatial_grid}; do
    mkdir -p "$folder/plugins/${plugin#*/}"
    find "$plugin" -maxdepth 1 -name '*.[ch]' -exec cp {} "$folder/plugins/${plugin#*/}" \;
done

cp tests/released/{game.json,drive.jsonl} "$folder/game"
cd "$folder/game"
"$cadre" run game.json --headless --ticks 45 --input drive.jsonl --record drive.replay --save drive.save
"$cadre" dump drive.save --json >drive.json
