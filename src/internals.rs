//! Every layer, for this crate's own tests and benchmarks. It is no interface: it skips checks that
//! the library makes, and changes without notice.

pub mod analysis {
    pub use crate::analysis::*;
}

pub mod case {
    pub use crate::case::*;
}

pub mod casework {
    pub use crate::casework::*;
}

pub mod cli {
    pub use crate::cli::*;
}

pub mod exchange {
    pub use crate::exchange::*;
}

pub mod files {
    pub use crate::files::*;
}

pub mod inference {
    pub use crate::inference::*;
}

pub mod journal {
    pub use crate::journal::*;
}

pub mod limits {
    pub use crate::limits::*;
}

pub mod progress {
    pub use crate::progress::*;
}

pub mod report {
    pub use crate::report::*;
}

pub mod room {
    pub use crate::room::*;
}

pub mod settings {
    pub use crate::settings::*;
}

pub mod text {
    pub use crate::text::*;
}

pub mod tui {
    pub use crate::tui::*;
}
