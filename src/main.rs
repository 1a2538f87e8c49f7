use std::process::ExitCode;

// Large cases are many small allocations, made on two threads.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// What Linux and macOS give the main thread. Windows gives it an eighth of this.
const STACK: usize = 8 << 20;

fn main() -> ExitCode {
    let roomy = std::thread::Builder::new().stack_size(STACK);
    if cfg!(windows)
        && let Ok(thread) = roomy.spawn(deciban::run_program)
    {
        return thread
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    }
    deciban::run_program()
}
