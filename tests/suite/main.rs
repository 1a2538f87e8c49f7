//! The integration tests, built as one program so that they link once.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod baserate;
mod brief_page;
mod briefs;
mod challenge;
mod charts;
mod clocks;
mod colleagues;
mod commands;
mod common;
mod concluding;
mod copying;
mod counts;
mod csv_exports;
mod desk;
mod diagnostic_tests;
mod disclosure;
mod dismissing;
mod documents;
mod doubt_and_time;
mod drafts;
mod entering;
mod every_change;
mod every_remark;
mod file_kinds;
mod file_names;
mod forecasts;
mod framing;
mod fuzz;
mod growth;
mod importing_again;
#[cfg(unix)]
mod in_chromium;
mod journal;
mod keeping_secrets;
mod large_cases;
mod laws;
mod layouts;
mod legibility;
mod lesson_laws;
mod lessons;
mod library;
mod limits;
mod long_and_changing;
mod manual;
mod merge_laws;
mod merge_screen;
mod merging;
mod model_commands;
#[cfg(target_os = "linux")]
mod odd_mounts;
#[cfg(unix)]
mod opening;
mod outputs;
mod panel;
#[cfg(unix)]
mod pictures;
mod planted_weaknesses;
mod properties;
mod provenance;
mod redaction;
mod reference;
mod rescue;
mod returns;
mod review;
mod room;
mod room_safety;
mod round_trips;
mod salvage;
mod screens;
mod shared_sources;
mod sheets;
mod storage;
mod stored;
mod teaching;
mod templates;
#[cfg(unix)]
mod terminal;
mod vague_dates;
mod waiting;
mod what_changed;
mod windows_console;
mod workbench;
mod workbench_model;
mod workbench_review;
mod workbooks;
mod worksheets;
