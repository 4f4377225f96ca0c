# shellcheck shell=bash disable=SC2154 # the paths come from install/benchbook and tools.sh
# The command "benchbook test".

# Checks the scripts, and the format and style of the Java.
lint() {
  (cd "$root" && "$checker/shellcheck" --external-sources .ci/run .ci/notebooks .ci/numa/* install/benchbook install/launcher install/*.sh \
    install/grant install/benchbook-set benchmarks/run lib/src/main/resources/dev/benchbook/*/*.sh)
  maven --quiet spotless:check checkstyle:check
}

compile_library() {
  maven "$@" --quiet --projects lib test-compile
}

# Runs the two modules' tests side by side, with these options for Maven.
test_both_modules() {
  local library status=0 log=$root/lib/target/tests.log
  maven "$@" --projects lib surefire:test >"$log" &
  library=$!
  maven "$@" -DskipLibraryTests -Dspotless.check.skip -Dcheckstyle.skip -DforkCount=2 verify || status=$?
  wait "$library" || status=$?
  cat "$log"
  [ "$status" = 0 ] || fail "The tests failed; Maven's messages are above."
}

# Gives each fork a home, a scratch directory and a lock of its own, which the servers' account and a test's own can reach.
make_forks() {
  forks=$(mktemp -d /var/tmp/forks.XXXXXX)
  trap 'rm -rf "$forks"' EXIT
  chmod 755 "$forks"
  local fork
  for fork in "$forks"/{lib,kernel}-{1,2}; do
    mkdir -m 755 "$fork" "$fork/home"
    mkdir -m 1777 "$fork/s"
    ln -s "$tools" "$fork/home/tools"
  done
}

run_checks() {
  local profile=-P-host linting status=0
  export MAVEN_OPTS="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC ${MAVEN_OPTS-}"
  case "$*" in
    "") ;;
    --host) profile=-Phost ;;
    --quick)
      need jdk mvn
      # PostgreSQL is hidden, so an untagged test that needs a server fails.
      unset BENCHBOOK_PYTHON
      compile_library -Pquick
      BENCHBOOK_POSTGRES=/nonexistent test_both_modules -Pquick
      return
      ;;
    *) bad_usage "Usage: benchbook test [--host | --quick]" ;;
  esac
  need jdk mvn python postgres cc checker browser valkey
  need oldest newest
  # A quick run compiles without the type checker, and the jars of another version would stay beside the new ones.
  rm -rf "$root"/*/target/classes "$root/kernel/target/jars"
  lint &
  linting=$!
  compile_library || status=$?
  wait "$linting" || status=$?
  [ "$status" = 0 ] || fail "The checks of the source failed; their messages are above."
  export BENCHBOOK_POSTGRES=$postgres BENCHBOOK_CC=$cc BENCHBOOK_PYTHON=$python PATH=$PATH:$valkey
  export BENCHBOOK_TEST_PYTHON=$checker/python BENCHBOOK_TEST_BROWSER=$browser BENCHBOOK_TEST_SERVERS=$oldest:$newest
  make_forks
  test_both_modules "$profile" "-Dforks=$forks"
}
