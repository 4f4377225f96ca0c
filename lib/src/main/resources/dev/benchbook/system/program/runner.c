/*
 * Starts a program again and again, and logs each run. It is a process of its own because a child's peak memory, as
 * wait4 reports it, is never less than that of the process that started it.
 *
 * Arguments: a directory for its files, the file for the program's standard input, a shell command to run before each
 * run, the normal exit statuses besides 0 (each between spaces), the number of variables to set, those variables, and the
 * program's argv. The file "given" gets the environment that the program is given.
 *
 * A request is a line on standard input, with a letter and a number of runs:
 *   t  timed runs, whose output is hashed afterwards if all of it was kept
 *   h  runs whose output is hashed
 *   s  runs that are stopped as they exit, for a program that is too short to be looked at otherwise
 *   e  runs of a program that does nothing
 *   l  a run whose environment is first copied to the file "environ", for a server, which may overwrite it
 * An answer is a line on standard output that begins with "runner: ":
 *   stopped                      the run waits, until the runner gets a line
 *   done                         the file "runs" has a line for each run; "stdout" and "stderr" have the last one's end
 *   failed before|program STATUS the exit status, 128 plus a signal, or the negated errno if it could not be started
 */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { TAIL_BYTES = 128 * 1024, PIPE_BYTES = 1024 * 1024, STACK_POSITIONS = 4096 };

/* One of the program's outputs. Only its end is kept, in a ring. */
struct stream {
    int fd;
    uint64_t bytes, hash;
    char tail[TAIL_BYTES];
};

struct run {
    int status;
    int64_t start, end, user_micros, kernel_micros;
    long max_rss_kb, blocks_written, faults, major_faults;
};

static struct stream streams[2];
static int directory, child_signals;
static posix_spawnattr_t attributes;

static int require(int result, const char *what)
{
    if (result < 0) {
        perror(what);
        exit(1);
    }
    return result;
}

static int64_t now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

static int create(const char *name)
{
    return require(openat(directory, name, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600), name);
}

/* Adds bytes of the ring to the hash, which is FNV-1a. */
static void hash(struct stream *stream, size_t from, size_t count)
{
    for (size_t i = from; i < from + count; i++)
        stream->hash = (stream->hash ^ (unsigned char) stream->tail[i]) * UINT64_C(1099511628211);
}

/* Reads once, and closes the stream at its end. */
static ssize_t drain(struct stream *stream, bool hashed)
{
    size_t at = stream->bytes % TAIL_BYTES;
    ssize_t count = read(stream->fd, stream->tail + at, TAIL_BYTES - at);
    if (count <= 0) {
        close(stream->fd);
        stream->fd = -1;
        return 0;
    }
    if (hashed)
        hash(stream, at, count);
    stream->bytes += count;
    return count;
}

/* Reads no more than is there now, as a process that was left in the background may write for ever. */
static void drain_rest(struct stream *stream, bool hashed)
{
    int left = 0;
    if (stream->fd >= 0)
        ioctl(stream->fd, FIONREAD, &left);
    while (left > 0 && stream->fd >= 0)
        left -= drain(stream, hashed);
    if (stream->fd >= 0)
        close(stream->fd);
}

static void save_tail(const struct stream *stream, const char *name)
{
    int file = create(name);
    size_t at = stream->bytes % TAIL_BYTES;
    if (stream->bytes >= TAIL_BYTES)
        require(write(file, stream->tail + at, TAIL_BYTES - at), name);
    require(write(file, stream->tail, at), name);
    close(file);
}

/* Collects the child and any orphans that have exited. Returns whether the child has. */
static bool reap(pid_t child, struct run *run)
{
    struct signalfd_siginfo signal;
    struct rusage usage;
    bool ended = false;
    int status;
    require(read(child_signals, &signal, sizeof signal), "signalfd");
    for (pid_t pid; (pid = wait4(-1, &status, WNOHANG, &usage)) > 0;) {
        run->user_micros += usage.ru_utime.tv_sec * INT64_C(1000000) + usage.ru_utime.tv_usec;
        run->kernel_micros += usage.ru_stime.tv_sec * INT64_C(1000000) + usage.ru_stime.tv_usec;
        run->faults += usage.ru_minflt + usage.ru_majflt;
        run->major_faults += usage.ru_majflt;
        run->max_rss_kb = usage.ru_maxrss > run->max_rss_kb ? usage.ru_maxrss : run->max_rss_kb;
        run->blocks_written += usage.ru_oublock;
        if (pid == child) {
            run->end = now();
            run->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
            ended = true;
        }
    }
    return ended;
}

/* Nothing of this run is kept. Where ptrace is not allowed, it just runs. */
static void stop_at_exit(char **argv, const char *input)
{
    char line[8];
    int status;
    pid_t child = require(fork(), "fork");
    if (child == 0) {
        sigset_t none;
        sigemptyset(&none);
        sigprocmask(SIG_SETMASK, &none, NULL);
        dup2(open(input, O_RDONLY | O_CLOEXEC), STDIN_FILENO);
        dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
        dup2(STDOUT_FILENO, STDERR_FILENO);
        ptrace(PTRACE_TRACEME, 0, NULL, NULL);
        execvp(argv[0], argv);
        _exit(127);
    }
    while (waitpid(child, &status, 0) == child && WIFSTOPPED(status)) {
        ptrace(PTRACE_SETOPTIONS, child, NULL, (long) PTRACE_O_TRACEEXIT);
        if (status >> 16 == PTRACE_EVENT_EXIT && puts("runner: stopped") >= 0 && !fgets(line, sizeof line, stdin))
            return;
        ptrace(PTRACE_CONT, child, NULL, (long) (WSTOPSIG(status) == SIGTRAP ? 0 : WSTOPSIG(status)));
    }
}

/* Starts a child with these three streams, and copies its environment once it has executed the program. */
static pid_t launch(char **argv, const int files[3])
{
    static char buffer[4096];
    siginfo_t event;
    pid_t child = require(fork(), "fork");
    if (child == 0) {
        sigset_t none;
        sigemptyset(&none);
        sigprocmask(SIG_SETMASK, &none, NULL);
        for (int i = 1; i < NSIG; i++)
            signal(i, SIG_DFL);
        for (int i = 0; i < 3; i++)
            dup2(files[i], i);
        if (ptrace(PTRACE_TRACEME, 0, NULL, NULL) < 0)
            raise(SIGSTOP); /* so that the wait below ends */
        execvp(argv[0], argv);
        fprintf(stderr, "Cannot start %s: %s. Install it, or give its path.\n", argv[0], strerror(errno));
        _exit(127);
    }
    require(waitid(P_PID, child, &event, WEXITED | WSTOPPED | WNOWAIT), "waitid");
    if (event.si_code == CLD_TRAPPED) {
        snprintf(buffer, sizeof buffer, "/proc/%d/environ", child);
        int from = open(buffer, O_RDONLY | O_CLOEXEC), to = create("environ");
        for (ssize_t count; (count = read(from, buffer, sizeof buffer)) > 0;)
            require(write(to, buffer, count), "environ");
        close(from);
        close(to);
        ptrace(PTRACE_DETACH, child, NULL, NULL);
    } else if (event.si_code == CLD_STOPPED) {
        kill(child, SIGCONT);
    }
    return child;
}

/* Returns the child's PID, or 0 with the reason in the run's status. */
static pid_t spawn(char **argv, const char *input, bool launched, struct run *run)
{
    posix_spawn_file_actions_t actions;
    int ends[2][2];
    pid_t child;
    posix_spawn_file_actions_init(&actions);
    int in = require(open(input, O_RDONLY | O_CLOEXEC), input);
    posix_spawn_file_actions_adddup2(&actions, in, STDIN_FILENO);
    for (int i = 0; i < 2; i++) {
        require(pipe2(ends[i], O_CLOEXEC), "pipe");
        fcntl(ends[i][0], F_SETPIPE_SZ, PIPE_BYTES);
        posix_spawn_file_actions_adddup2(&actions, ends[i][1], STDOUT_FILENO + i);
        streams[i].fd = ends[i][0];
        streams[i].bytes = 0;
        streams[i].hash = UINT64_C(14695981039346656037);
    }
    run->start = now();
    if (launched)
        child = launch(argv, (int[]) {in, ends[0][1], ends[1][1]});
    else
        run->status = -posix_spawnp(&child, argv[0], &actions, &attributes, argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(in);
    close(ends[0][1]);
    close(ends[1][1]);
    return run->status == 0 ? child : 0;
}

static struct run execute(char **argv, const char *input, char request)
{
    bool hashed = request == 'h';
    struct run run = {0};
    pid_t child = spawn(argv, input, request == 'l', &run);
    for (bool ended = child == 0; !ended;) {
        struct pollfd events[] = {{streams[0].fd, POLLIN, 0}, {streams[1].fd, POLLIN, 0}, {child_signals, POLLIN, 0}};
        if (poll(events, 3, -1) <= 0)
            continue;
        ended = events[2].revents && reap(child, &run);
        for (int i = 0; i < 2; i++)
            if (events[i].revents)
                drain(&streams[i], hashed);
    }
    drain_rest(&streams[0], hashed);
    drain_rest(&streams[1], hashed);
    if (!hashed && streams[0].bytes <= TAIL_BYTES)
        hash(&streams[0], 0, streams[0].bytes);
    return run;
}

static bool is_listed(int status, const char *statuses)
{
    char word[16];
    snprintf(word, sizeof word, " %d ", status);
    return strstr(statuses, word) != NULL;
}

static void serve(char request, long count, char **argv, const char *input, char *before, const char *statuses)
{
    bool in_shell = strcmp(argv[0], "sh") == 0;
    char **nothing = in_shell ? (char *[]) {"sh", "-c", ":", NULL} : (char *[]) {"true", NULL};
    const char *step = "program";
    struct run run = {0};
    int log = create("runs");
    while (count-- > 0 && run.status == 0) {
        if (*before && request != 'e') {
            run = execute((char *[]) {"sh", "-c", before, NULL}, "/dev/null", 't');
            require(dprintf(log, "\n"), "runs"); /* the worker takes the file's growth for progress */
            if (run.status != 0) {
                step = "before";
                break;
            }
        }
        if (request == 's') {
            stop_at_exit(argv, input);
            continue;
        }
        run = request == 'e' ? execute(nothing, "/dev/null", 't') : execute(argv, input, request);
        streams[0].hash ^= (uint64_t) run.status; /* a run that ends otherwise has not done the same */
        if (is_listed(run.status, statuses))
            run.status = 0;
        require(dprintf(log, "%" PRId64 " %" PRId64 " %" PRId64 " %ld %ld %" PRIu64 " %016" PRIx64 " %" PRId64 " %ld %ld\n",
                        run.start, run.end, run.user_micros, run.max_rss_kb, run.blocks_written,
                        streams[0].bytes, streams[0].hash, run.kernel_micros, run.faults, run.major_faults), "runs");
    }
    close(log);
    save_tail(&streams[0], "stdout");
    save_tail(&streams[1], "stderr");
    if (run.status == 0)
        puts("runner: done");
    else
        printf("runner: failed %s %d\n", step, run.status);
}

/*
 * The arguments and the variables lie at the top of a program's stack, so their size decides where the rest begins. This
 * pads them to the size, modulo a page, that BENCHBOOK_STACK_OFFSET has.
 */
static void pad_stack(char **argv)
{
    static char padding[STACK_POSITIONS];
    const char *offset = getenv("BENCHBOOK_STACK_OFFSET");

    if (!offset)
        return;
    size_t bytes = atoi(offset);
    unsetenv("BENCHBOOK_STACK_OFFSET");
    setenv("BENCHBOOK_STACK_PADDING", "", 1);
    for (char ***list = (char **[]) {argv, environ, NULL}; *list; list++)
        for (char **item = *list; *item; item++)
            bytes -= sizeof *item + strlen(*item) + 1;
    setenv("BENCHBOOK_STACK_PADDING", memset(padding, 'x', bytes % STACK_POSITIONS), 1);
}

int main(int argc, char **argv)
{
    sigset_t signals;
    char line[32];
    if (argc < 7)
        return 2;
    int variables = atoi(argv[5]);
    directory = require(open(argv[1], O_RDONLY | O_DIRECTORY | O_CLOEXEC), argv[1]);
    for (int i = 0; i < variables; i++)
        putenv(argv[6 + i]);
    pad_stack(argv + 6 + variables);
    int given = create("given");
    for (char **variable = environ; *variable; variable++)
        require(write(given, *variable, strlen(*variable) + 1), "given");
    close(given);
    setvbuf(stdout, NULL, _IOLBF, 0);

    /* Orphans become its children, so they are frozen, counted and killed with the rest. */
    require(prctl(PR_SET_CHILD_SUBREAPER, 1), "prctl");
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, SIGPIPE);
    sigprocmask(SIG_SETMASK, &signals, NULL);
    sigaction(SIGCHLD, &(struct sigaction) {.sa_handler = SIG_DFL, .sa_flags = SA_NOCLDSTOP}, NULL);
    sigdelset(&signals, SIGPIPE);
    child_signals = require(signalfd(-1, &signals, SFD_CLOEXEC), "signalfd");

    while (fgets(line, sizeof line, stdin))
        serve(line[0], atol(line + 1), argv + 6 + variables, argv[2], argv[3], argv[4]);
    /* Its owner has died, and nothing could find the orphans once it has gone too. The watcher kills it. */
    for (;;)
        pause();
}
