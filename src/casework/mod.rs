//! What a user can do with a case, as typed requests and results. Each rule here serves every front
//! end, so nothing here knows of a terminal or a flag.

pub mod alternatives;
pub mod attachments;
pub mod briefing;
pub mod caseload;
pub mod certainty;
pub mod classroom;
pub mod concluding;
pub mod copying;
pub mod disclosure;
pub mod drafts;
pub mod framing;
pub mod grading;
pub mod import;
pub mod merge;
pub mod opening;
pub mod outputs;
pub mod outset;
pub mod overwrite;
pub mod redact;
pub mod rescue;
pub mod revising;
pub mod search;
pub mod settling;
pub mod supposing;
pub mod template;
pub mod undo;
