//! The ways in which a command ends early, and the exit status of each.

use std::{io, process::ExitCode};

use super::diagnostics;

/// Why a command did not run to its end.
#[derive(Debug)]
pub enum Failure {
    /// The command line asks for something that cannot be done.
    Usage(String),
    /// The work failed, for this reason.
    Error(String),
    /// A file is bad, and its diagnostics have been printed.
    Diagnosed,
    /// Whatever reads stdout has seen enough.
    ClosedPipe,
}

impl Failure {
    /// A write to stdout that failed.
    pub fn of_stdout(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Error(format!("cannot write to stdout: {error}")),
        }
    }

    /// The reason, for somewhere other than stderr.
    #[cfg(feature = "viewer")]
    pub fn into_message(self) -> String {
        match self {
            Self::Usage(message) | Self::Error(message) => message,
            Self::Diagnosed | Self::ClosedPipe => "the work was cut short".into(),
        }
    }

    /// Tells the user, and gives the exit status.
    pub fn report(self) -> ExitCode {
        if let Self::Usage(message) | Self::Error(message) = &self {
            diagnostics::print_error(message);
        }
        ExitCode::from(match self {
            Self::ClosedPipe => 0,
            Self::Error(_) | Self::Diagnosed => 1,
            Self::Usage(_) => 2,
        })
    }
}
