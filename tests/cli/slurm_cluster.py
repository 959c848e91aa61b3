"""A private Slurm of one node, on loopback, with its own munge key and nothing outside a folder."""

import getpass
import ipaddress
import os
import shutil
import socket
import subprocess
from contextlib import ExitStack, contextmanager

import pytest
from harness import environment, wait_until

SEARCH_PATH = os.environ["PATH"] + ":/usr/sbin"
CONFIGURATION = """
ClusterName=test
SlurmctldHost={host}({address})
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthType=auth/munge
# A requeued job waits for its credential to expire.
AuthInfo=socket={folder}/munge.socket,cred_expire=5
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/pgid
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName={host} NodeAddr={address} CPUs=8 RealMemory=16000
PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
PartitionName=all Nodes=ALL Default=YES State=UP PriorityTier=1 GraceTime=600
PartitionName=urgent Nodes=ALL State=UP PriorityTier=2
"""


class Cluster:
    def __init__(self, folder):
        self.variables = {"SLURM_CONF": str(folder / "slurm.conf"), "PATH": SEARCH_PATH}

    def ask(self, *command, check=True):
        env = environment(self.variables)
        result = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
        assert result.returncode == 0 or not check, result.stderr
        return result.stdout.strip()

    def field(self, job, name):
        return self.ask("squeue", "--noheader", "--states=all", f"--jobs={job}", f"--Format={name}")

    def wait_for(self, job):
        """Its last state, once it has left the queue."""
        wait_until(lambda: not self.ask("squeue", "--noheader", f"--jobs={job}"), interval=0.2)
        return self.field(job, "state")


def free_ports(address):
    with socket.socket() as first, socket.socket() as second:
        first.bind((address, 0))
        second.bind((address, 0))
        return first.getsockname()[1], second.getsockname()[1]


@contextmanager
def daemon(cluster, *command):
    with subprocess.Popen(command, env=environment(cluster.variables)) as process:
        try:
            yield
        finally:
            process.terminate()


@contextmanager
def running_cluster(folder):
    for program in ("munged", "slurmctld", "slurmd", "sbatch"):
        if not shutil.which(program, path=SEARCH_PATH):
            pytest.skip(f"{program} is not installed")
    # The daemons can be told to listen only on the address of the host's own name.
    address = socket.gethostbyname(socket.gethostname())
    if not ipaddress.ip_address(address).is_loopback:
        pytest.skip("this machine's name is not a loopback address")

    host, user = socket.gethostname().split(".")[0], getpass.getuser()
    (folder / "slurm.conf").write_text(
        CONFIGURATION.format(
            host=host, address=address, ports=free_ports(address), user=user, folder=folder
        )
    )
    (folder / "munge.key").write_bytes(os.urandom(128))
    (folder / "munge.key").chmod(0o600)
    files = [f"--{kind}-file={folder}/munge.{kind}" for kind in ("key", "pid", "seed", "log")]
    cluster = Cluster(folder)
    with ExitStack() as stack:
        munged = ["munged", "--foreground", "--force", f"--socket={folder}/munge.socket", *files]
        stack.enter_context(daemon(cluster, *munged))
        wait_until((folder / "munge.socket").exists, 30)
        stack.enter_context(daemon(cluster, "slurmctld", "-D"))
        stack.enter_context(daemon(cluster, "slurmd", "-D"))
        wait_until(lambda: cluster.ask("sinfo", "-ho%t", check=False) == "idle", 60, interval=0.2)
        try:
            yield cluster
        finally:
            cluster.ask("scancel", f"--user={user}")
            wait_until(lambda: not cluster.ask("squeue", "--noheader"), 60, interval=0.2)
