package dev.benchbook.launch;

/** Where an experiment runs, if not on this machine. See {@link Ssh} and {@link Slurm}. */
public sealed interface Place permits Ssh, Slurm {}
