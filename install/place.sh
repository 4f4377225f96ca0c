# shellcheck shell=bash disable=SC2154 # the paths come from install/benchbook and tools.sh
# Installs Benchbook under a prefix, so that it needs nothing from the checkout.

# Prints an assignment for the launcher, which is plain sh.
assignment() {
  printf "%s='%s'\n" "$1" "$(printf %s "$2" | sed "s/'/'\\\\''/g")"
}

place() {
  mkdir -p "$1" 2>/dev/null && [ -w "$1" ] || fail "Cannot write to $1. Choose another folder with --prefix."
  local prefix home stamp
  prefix=$(cd "$1" && pwd -P)
  home=$prefix/lib/benchbook
  mkdir -p "$home" "$prefix/bin" "$prefix/share/jupyter/kernels/benchbook"
  write_launcher "$prefix"
  stamp=$(cksum "$jars/benchbook.jar" "$jars"/benchbook-lib* "$root"/install/* "$jdk/release" && echo "$prefix")
  if [ "$(cat "$home/stamp" 2>/dev/null)" != "$stamp" ]; then
    say "Preparing the kernel for a fast start."
    rm -f "$home"/*.jar "$home/stamp" "$home/kernel.aot" "$home/worker.jsa"
    cp "$jars"/* "$root"/install/{jit.json,grant,benchbook-set} "$home"
    write_kernelspec "$prefix"
    "$prefix/bin/benchbook" train || say "The kernel will start more slowly: its AOT cache could not be made."
    printf '%s\n' "$stamp" >"$home/stamp"
  fi
  if [ "$prefix" != "$root/target/prefix" ]; then
    mkdir -p "$home/notebooks"
    find "$root/notebooks" -maxdepth 1 -name '*.ipynb' ! -name '*.out.ipynb' -exec cp {} "$home/notebooks" \;
  fi
}

# Keeps the existing paths of tools that this command did not look up, as a kernel in use may need them.
write_launcher() {
  local launcher=$1/bin/benchbook name
  {
    echo '#!/bin/sh'
    assignment prefix "$1"
    for name in jdk python postgres cc; do
      if [ -n "${!name}" ] || ! grep "^$name='" "$launcher" 2>/dev/null; then
        assignment "$name" "${!name}"
      fi
    done
    tail -n +2 "$root/install/launcher"
  } >"$launcher.$$"
  chmod 755 "$launcher.$$"
  mv "$launcher.$$" "$launcher"
}

write_kernelspec() {
  local command template
  command=$(printf %s "$1/bin/benchbook" | sed 's/[\\"]/\\&/g')
  template=$(cat "$root/install/kernel.json")
  printf '%s\n' "${template%%@COMMAND@*}$command${template#*@COMMAND@}" >"$1/share/jupyter/kernels/benchbook/kernel.json"
  cp "$root/install/logo-svg.svg" "$1/share/jupyter/kernels/benchbook"
}
