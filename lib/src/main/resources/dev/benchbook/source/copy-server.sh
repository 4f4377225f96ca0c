#!/bin/sh
# Copies a PostgreSQL installation to below another root, so that an extension can be installed without touching it.
# PostgreSQL finds its directories from where its programs lie. Most files are links: only those are real that find
# their own path, or that an extension of the same name could overwrite. Arguments: pg_config, and the root.
set -e
umask 022
config=$1 root=$2
bin=$("$config" --bindir) lib=$("$config" --libdir) modules=$("$config" --pkglibdir) share=$("$config" --sharedir)
case $lib in "${bin%/*}"/*) ;; *) lib=$modules ;; esac
for directory in "$bin" "$lib" "$modules" "$share" "$("$config" --includedir)" "$("$config" --includedir-server)"; do
  mkdir -p "$root$directory"
  [ ! -d "$directory" ] || cp -Rs --remove-destination "$directory/." "$root$directory"
done
cp --remove-destination "$bin/postgres" "$bin/initdb" "$bin/pg_config" "$root$bin"
cp -RL --remove-destination "$share/extension" "$root$share"
find "$modules" -maxdepth 1 -name '*.so' ! -name 'lib*' -exec cp --remove-destination -t "$root$modules" {} +
mkdir "$root/.path"
ln -s "$root$bin/pg_config" "$root/.path"
