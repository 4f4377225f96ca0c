package dev.benchbook.load.jdbc;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.benchbook.model.BenchbookException;
import dev.benchbook.process.Affinity;
import dev.benchbook.text.QuietFiles;
import dev.benchbook.text.Units;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Internal. The threads that run the clients. A load acquires a team for each window and then releases it. With slices the same
 * threads therefore drive every server, and a difference between threads cannot be mistaken for one between variants. A
 * frozen load keeps its team.
 */
public final class ClientThreads {
    private final Map<List<Integer>, Deque<Team>> idle = new HashMap<>();

    /** A thread for each client, all on the same CPUs. */
    static final class Team {
        private final List<Integer> cpus;
        private final List<ExecutorService> threads = new ArrayList<>();

        /** The text of each thread's /proc status file, if the threads are pinned. */
        final List<String> statuses = new ArrayList<>();

        private Team(List<Integer> cpus) {
            this.cpus = cpus;
        }

        private void growTo(int size) {
            while (threads.size() < size) {
                ExecutorService thread = Executors.newSingleThreadExecutor(Thread.ofPlatform()
                        .name("client-" + threads.size())
                        .daemon()
                        .stackSize(512 * Units.KB)
                        .factory());
                try {
                    CompletableFuture.runAsync(this::pin, thread).join();
                } catch (CompletionException e) {
                    thread.shutdown();
                    throw new BenchbookException(
                            String.valueOf(requireNonNull(e.getCause()).getMessage()), e);
                }
                threads.add(thread);
            }
        }

        private void pin() {
            if (!cpus.isEmpty()) {
                Affinity.pin(cpus);
                statuses.add(
                        QuietFiles.read(Path.of("/proc/thread-self/status")).orElse(""));
            }
        }

        void run(int client, Runnable work) {
            threads.get(client).execute(work);
        }

        /** Stops the threads of a team that will not be released. */
        void shutdown() {
            threads.forEach(ExecutorService::shutdown);
        }
    }

    /** The most recently released team for these CPUs, or a new one, grown to {@code size} threads. */
    Team acquire(List<Integer> cpus, int size) {
        Team team = requireNonNullElseGet(
                idle.computeIfAbsent(cpus, _ -> new ArrayDeque<>()).poll(), () -> new Team(cpus));
        team.growTo(size);
        return team;
    }

    void release(Team team) {
        requireNonNull(idle.get(team.cpus)).push(team);
    }
}
