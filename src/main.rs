use std::process::ExitCode;

// Large cases are many small allocations, made on two threads.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    deciban::run_program()
}
