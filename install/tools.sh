# shellcheck shell=bash disable=SC2034 # the scripts that source this one use the variables
# Finds the programs that Benchbook needs, and installs the missing ones from conda-forge.
# Each find_NAME prints a path; `need NAME...` leaves it in the variable NAME.

jdk='' mvn='' python='' postgres='' cc='' checker='' browser='' oldest='' newest='' valkey='' ccache=''

# The account that runs the servers cannot read root's home, so root's tools go elsewhere.
if [ "$(id -u)" = 0 ]; then
  tools=${BENCHBOOK_HOME:-/var/lib/benchbook}/tools
else
  tools=${BENCHBOOK_HOME:-${XDG_DATA_HOME:-$HOME/.local/share}/benchbook}/tools
fi

say() {
  printf '%s\n' "$*" >&2
}

fail() {
  say "$*"
  exit 1
}

# Prints the first of the candidates that passes the test.
first() {
  local test=$1 candidate
  for candidate in "${@:2}"; do
    if [ -n "$candidate" ] && "$test" "$candidate" >/dev/null 2>&1; then
      printf '%s\n' "$candidate"
      return
    fi
  done
  return 1
}

# Prints path $2 within the fetched tool $1, if its installation completed.
own() {
  if [ -f "$tools/$1/.complete" ]; then
    printf '%s\n' "$tools/$1/$2"
  fi
}

# The directory of a program on the PATH, with symlinks resolved.
folder_of() {
  local program
  program=$(command -v "$1") && dirname "$(readlink -f "$program")"
}

is_jdk() {
  [ -x "$1/bin/javac" ] && grep -Eq '^JAVA_VERSION="(2[5-9]|[3-9][0-9])' "$1/release"
}

find_jdk() {
  first is_jdk "${JAVA_HOME-}" "$(dirname "$(folder_of javac)")" /usr/lib/jvm/*25* /usr/lib/jvm/* \
    "$HOME"/.sdkman/candidates/java/* /Library/Java/JavaVirtualMachines/*/Contents/Home "$(own jdk lib/jvm)"
}

is_maven() {
  local core
  for core in "$(dirname "$(readlink -f "$1")")"/../lib/maven-core-3.[0-5].*; do
    [ ! -e "$core" ] || return 1
  done
  [ -x "$1" ]
}

find_mvn() {
  first is_maven "$(command -v mvn)" "$(own mvn bin/mvn)"
}

has_jupyter() {
  "$1" -c 'import sys, importlib.metadata as m; m.version("nbconvert"); sys.exit(int(m.version("jupyterlab")[0]) < 4)'
}

find_python() {
  first has_jupyter "${BENCHBOOK_PYTHON-}" "$(folder_of jupyter-lab)/python3" "$(command -v python3)" \
    "$(own python bin/python)"
}

is_postgres() {
  [ -x "$1/pgbench" ] && [ -x "$1/initdb" ] &&
    "$1/postgres" --version | grep -Eq '\) (1[5-9]|[2-9][0-9])' &&
    [ -f "$("$1/pg_config" --includedir-server)/postgres.h" ] &&
    [ -f "$("$1/pg_config" --sharedir)/extension/pg_prewarm.control" ] &&
    is_reachable "$1"
}

# Under root the server runs as another account, which must be able to execute it.
is_reachable() {
  [ "$(id -u)" != 0 ] || ! command -v setpriv || setpriv --reuid=65534 --regid=65534 --clear-groups test -x "$1/postgres"
}

find_postgres() {
  local system=() folder
  for folder in /usr/lib/postgresql/*/bin /usr/pgsql-*/bin /opt/homebrew/opt/postgresql*/bin; do
    system=("$folder" ${system[@]+"${system[@]}"}) # newest first
  done
  first test_folder "${BENCHBOOK_POSTGRES-}" ||
    first is_postgres "$(folder_of postgres)" "${system[@]}" ||
    first test_folder "$(own postgres bin)"
}

test_folder() {
  [ -d "$1" ]
}

test_file() {
  [ -s "$1" ]
}

is_program() {
  [ -x "$1" ]
}

find_cc() {
  first is_program "${BENCHBOOK_CC-}" "$(command -v cc)" "$(command -v gcc)" "$(command -v clang)" "$(own cc bin/cc)"
}

find_ccache() {
  first is_program "$(command -v ccache)" "$(own ccache bin/ccache)"
}

find_checker() {
  first test_folder "$(own checker bin)"
}

# The server module is tested on the oldest and the newest PostgreSQL that it supports.
find_oldest() {
  first test_folder "$(own oldest bin)"
}

find_newest() {
  first test_folder "$(own postgres bin)" "$(own newest bin)"
}

find_valkey() {
  first test_folder "$(folder_of valkey-server)" "$(own valkey bin)"
}

# Prints the path of a WebDriver program whose browser is there too.
find_browser() {
  if command -v chromium >/dev/null && command -v chromedriver; then
    return
  fi
  first is_program "$(own browser bin/geckodriver)"
}

describe() {
  case $1 in
    jdk) echo "a JDK, 25 or newer|openjdk=25" ;;
    mvn) echo "Maven, 3.6.3 or newer|maven" ;;
    python) echo "JupyterLab 4 with nbconvert|jupyterlab>=4 nbconvert latex2mathml" ;;
    postgres) echo "PostgreSQL, 15 or newer, with pgbench, contrib and the server headers|postgresql=18" ;;
    oldest) echo "PostgreSQL 15, to test the server module on|postgresql=15" ;;
    newest) echo "PostgreSQL 18, to test the server module on|postgresql=18" ;;
    valkey) echo "Valkey, to test services on|valkey-server" ;;
    cc) echo "a C compiler|c-compiler" ;;
    ccache) echo "ccache, with which builds share their work|ccache" ;;
    checker) echo "ShellCheck and Jupyter's kernel tests|shellcheck jupyter_kernel_test psutil" ;;
    browser) echo "Chromium with chromedriver, or Firefox with geckodriver|firefox geckodriver gtk3 alsa-lib" ;;
  esac
}

fetch() {
  local name=$1 conda=$2 what packages
  what=$(describe "$name")
  read -r -a packages <<<"${what#*|}"
  say "Installing ${what%|*}, from conda-forge into $tools/$name"
  (
    umask 022
    mkdir -p "$tools" && rm -rf "${tools:?}/$name"
    CONDA_PKGS_DIRS=$tools/packages MAMBA_ROOT_PREFIX=$tools/mamba CONDA_REGISTER_ENVS=false \
      "$conda" create --yes --prefix "$tools/$name" --override-channels --channel conda-forge "${packages[@]}" \
      >"$tools/$name.log" 2>&1 &
    local started=$SECONDS
    while kill -0 $! 2>/dev/null; do
      sleep 1
      [ $(((SECONDS - started) % 10)) != 0 ] || say "  still installing, $((SECONDS - started)) s so far"
    done
    wait $!
  ) || fail "$(tail -n 20 "$tools/$name.log" 2>/dev/null)
That failed. Check the network and the space in $tools, or set BENCHBOOK_HOME to a folder that you can write."
  [ "$name" != jdk ] || use_system_certificates
  touch "$tools/$name/.complete"
}

# Makes the fetched JDK use the system's trust store, as a packaged JDK does, for example for a company proxy's CA.
use_system_certificates() {
  local store
  if store=$(first test_file /etc/ssl/certs/java/cacerts /etc/pki/java/cacerts); then
    ln -sf "$store" "$tools/jdk/lib/jvm/lib/security/cacerts"
  fi
}

# Prints the path of a tool. With BENCHBOOK_FETCH=all, only one that was fetched counts.
locate() {
  if [ "${BENCHBOOK_FETCH-}" != all ]; then
    "find_$1"
    return
  fi
  case $1 in
    jdk) first is_jdk "$(own jdk lib/jvm)" ;;
    mvn) first is_maven "$(own mvn bin/mvn)" ;;
    python) first has_jupyter "$(own python bin/python)" ;;
    postgres) first test_folder "$(own postgres bin)" ;;
    cc) first is_program "$(own cc bin/cc)" ;;
    browser) first is_program "$(own browser bin/geckodriver)" ;;
    *) "find_$1" ;;
  esac
}

find_conda() {
  first is_program "$(command -v micromamba)" "${MAMBA_EXE-}" "$(command -v mamba)" "$(command -v conda)" "${CONDA_EXE-}"
}

# Fetches a tool that Benchbook can do without, if there is a way to.
want() {
  if find_conda >/dev/null; then
    (need "$1") || say "Going on without it."
  fi
}

need() {
  local name path missing=() conda what
  for name in "$@"; do
    if path=$(locate "$name"); then
      printf -v "$name" %s "$path"
    else
      missing+=("$name")
    fi
  done
  [ ${#missing[@]} != 0 ] || return 0
  if ! conda=$(find_conda); then
    say "Benchbook needs these, and found none that is suitable:"
    for name in "${missing[@]}"; do
      what=$(describe "$name")
      say "  - ${what%|*} (on conda-forge: ${what#*|})"
    done
    fail "Install them, or install micromamba, mamba or conda, with which Benchbook fetches them itself. Then run this again."
  fi
  for name in "${missing[@]}"; do
    fetch "$name" "$conda"
    path=$(locate "$name") || fail "What was installed in $tools/$name does not work. Delete that folder and run this again."
    printf -v "$name" %s "$path"
  done
}
