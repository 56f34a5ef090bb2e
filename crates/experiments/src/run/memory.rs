//! How much memory there is, and admitting jobs so that together they fit in it.

use std::process::Command;
use std::sync::{Condvar, Mutex};

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, RefreshKind, System};

/// Address space that the program, its threads and their heaps take without using it.
#[cfg(unix)]
const UNUSED_ADDRESSES: f64 = 3e8;

/// The share of the memory that is handed out. Jobs' needs are only estimates.
const HEADROOM: f64 = 0.85;

/// What a thread's heap may keep of the memory that its last job freed.
const PER_THREAD: f64 = 24e6;

/// One job's record, and its place in the queue.
const PER_RECORD: f64 = 700.0;

pub struct Memory {
    /// The bytes that this process may never pass.
    pub limit: f64,
    /// As many of those as other programs have left free.
    free: f64,
}

impl Memory {
    /// The least that the machine, a container, Slurm, `ulimit -v` and the user's `cap` allow.
    pub fn detect(cap: Option<f64>) -> Self {
        let ram = RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram());
        let mut system = System::new_with_specifics(ram).ok();
        let (total, free) =
            system.as_ref().map(|s| (s.total_memory() as f64, s.available_memory() as f64)).unzip();
        let limits = [cap, total, system.as_mut().and_then(of_cgroup), of_slurm(), of_ulimit()];
        let limit = limits.into_iter().flatten().fold(f64::INFINITY, f64::min);
        Self { limit, free: limit.min(free.unwrap_or(limit)) }
    }

    /// Threads may take up to half of the memory for themselves.
    pub fn most_threads(&self) -> usize {
        ((self.free / 2.0 / PER_THREAD) as usize).max(1)
    }

    /// What is left for running jobs.
    pub fn budget(&self, threads: usize, records: usize) -> Budget {
        Budget::new(
            HEADROOM * self.free - PER_THREAD * threads as f64 - PER_RECORD * records as f64,
        )
    }
}

fn of_cgroup(system: &mut System) -> Option<f64> {
    let pid = sysinfo::get_current_pid().ok()?;
    system.refresh_processes_specifics(
        ProcessesToUpdate::Some(&[pid]),
        false,
        ProcessRefreshKind::nothing(),
    );
    Some(system.process(pid)?.cgroup_limits()?.total_memory as f64)
}

/// The bytes that Slurm allows this job. It can enforce them without a cgroup.
fn of_slurm() -> Option<f64> {
    // These are in MiB, and 0 means the whole node.
    let read = |name: &str| std::env::var(name).ok()?.parse::<f64>().ok().filter(|&x| x > 0.0);
    let by_cpu = || Some(read("SLURM_MEM_PER_CPU")? * read("SLURM_CPUS_ON_NODE")?);
    let mebibytes = match (read("SLURM_MEM_PER_NODE"), by_cpu()) {
        // A job has one kind of limit. The other was inherited from the job that sent it.
        (Some(by_node), Some(by_cpu)) => match describe_slurm_job() {
            Some(job) if job.contains(" MinMemoryCPU=") => by_cpu,
            Some(job) if job.contains(" MinMemoryNode=") => by_node,
            _ => by_node.min(by_cpu),
        },
        (by_node, by_cpu) => by_node.or(by_cpu)?,
    };
    Some(mebibytes * 1024.0 * 1024.0)
}

fn describe_slurm_job() -> Option<String> {
    let id = std::env::var("SLURM_JOB_ID").ok()?;
    String::from_utf8(Command::new("scontrol").args(["show", "job", &id]).output().ok()?.stdout)
        .ok()
}

fn of_ulimit() -> Option<f64> {
    #[cfg(unix)]
    return rustix::process::getrlimit(rustix::process::Resource::As)
        .current
        .map(|bytes| (bytes as f64 - UNUSED_ADDRESSES).max(bytes as f64 / 4.0));
    #[cfg(not(unix))]
    None
}

/// Left alone, glibc lets each thread keep several times [`PER_THREAD`].
/// Call this before there are other threads.
pub fn return_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    for (setting, bytes) in [(libc::M_MMAP_THRESHOLD, 4 << 20), (libc::M_TRIM_THRESHOLD, 16 << 20)]
    {
        // SAFETY: mallopt takes no pointers, and no other thread is allocating.
        #[allow(unsafe_code)]
        unsafe {
            libc::mallopt(setting, bytes)
        };
    }
}

/// Bytes that running jobs borrow and give back.
pub struct Budget {
    total: u64,
    left: Mutex<u64>,
    returned: Condvar,
    /// Held by the job that is next, so that small jobs cannot keep a large one waiting.
    queue: Mutex<()>,
}

pub struct Loan<'a>(&'a Budget, u64);

impl Budget {
    pub fn new(bytes: f64) -> Self {
        // With none to share, jobs still run one at a time.
        let total = (bytes as u64).max(1);
        Self { total, left: Mutex::new(total), returned: Condvar::new(), queue: Mutex::new(()) }
    }

    /// Waits until `bytes` are free. A job larger than the whole budget runs alone.
    pub fn borrow(&self, bytes: f64) -> Loan<'_> {
        let bytes = (bytes as u64).min(self.total);
        let _turn = self.queue.lock().unwrap();
        *self.returned.wait_while(self.left.lock().unwrap(), |left| *left < bytes).unwrap() -=
            bytes;
        Loan(self, bytes)
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        *self.0.left.lock().unwrap() += self.1;
        self.0.returned.notify_one();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

    use super::Budget;

    #[test]
    fn loans_never_pass_the_budget_and_an_oversized_one_runs_alone() {
        let (budget, in_use, most) = (&Budget::new(10.0), &AtomicU64::new(0), &AtomicU64::new(0));
        std::thread::scope(|scope| {
            for bytes in [3, 3, 4, 6, 25] {
                scope.spawn(move || {
                    for _ in 0..200 {
                        let _loan = budget.borrow(bytes as f64);
                        let counted = bytes.min(10);
                        most.fetch_max(in_use.fetch_add(counted, SeqCst) + counted, SeqCst);
                        std::thread::yield_now();
                        in_use.fetch_sub(counted, SeqCst);
                    }
                });
            }
        });
        assert_eq!(most.load(SeqCst), 10);
        let _together = [budget.borrow(4.0), budget.borrow(6.0)];
    }
}
