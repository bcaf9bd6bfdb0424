//! What went wrong, how it is shown, and the exit status that it gives.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use spvisel::{ErrorKind, Place};

/// Why the command did not do its work.
#[derive(Debug)]
pub enum Failure {
    /// From the library, with its place in an input.
    Compiler(spvisel::Error),
    /// An input or an output is at fault.
    Input(String),
    /// The command line is at fault.
    Usage(String),
    /// Whoever read the output has seen enough.
    ClosedPipe,
}

impl From<spvisel::Error> for Failure {
    fn from(error: spvisel::Error) -> Failure {
        Failure::Compiler(error.rename_options(flag))
    }
}

/// The flag that stands for a method of the library.
fn flag(method: &str, argument: Option<&str>) -> Option<String> {
    let name = match method {
        "passes_left" => return Some("spvisel passes".to_owned()),
        "extensions" => "spirv-ext",
        "triple" => "mtriple",
        "auxdata" => "spirv-preserve-auxdata",
        "max_version" => "spirv-max-version",
        "import_intrinsics" => "spirv-allow-unknown-intrinsics",
        "add_rules" => "rules",
        other => &other.replace('_', "-"),
    };
    let separator = if method == "target_env" { ' ' } else { '=' };
    Some(argument.map_or_else(|| format!("--{name}"), |value| format!("--{name}{separator}{value}")))
}

/// Writes to standard error. If that is closed, there is nobody to tell.
pub fn say(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

impl Failure {
    pub fn input(message: impl Into<String>) -> Failure {
        Failure::Input(message.into())
    }

    pub fn usage(message: impl Into<String>) -> Failure {
        Failure::Usage(message.into())
    }

    /// Shows the failure on standard error, and gives the exit status for it.
    pub fn report(self) -> ExitCode {
        let (message, place, status) = match &self {
            Failure::ClosedPipe => return ExitCode::SUCCESS,
            Failure::Input(message) => (message.clone(), None, 1),
            Failure::Usage(message) => (message.clone(), None, 2),
            Failure::Compiler(error) => match error.kind() {
                ErrorKind::Usage => (error.message().to_owned(), None, 2),
                ErrorKind::Internal => {
                    (format!("internal error, a bug in spvisel: {}", error.message()), error.place(), 1)
                }
                _ => (error.message().to_owned(), error.place(), 1),
            },
        };
        show(diagnostic(Level::ERROR, &message, place));
        ExitCode::from(status)
    }
}

pub fn warn_of(warning: &spvisel::Error) {
    let warning = warning.clone().rename_options(flag);
    show(diagnostic(Level::WARNING, warning.message(), warning.place()));
}

fn show(diagnostic: Group) {
    let has_colour = io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let renderer = if has_colour { Renderer::styled() } else { Renderer::plain() };
    say(&(renderer.render(&[diagnostic]) + "\n"));
}

fn diagnostic<'a>(level: Level<'a>, message: &'a str, place: Option<&'a Place>) -> Group<'a> {
    let group = Group::with_title(level.primary_title(message));
    let Some(place) = place else { return group };
    let line = place.line as usize;
    let column = place.column as usize;
    match place.source_line.as_deref().filter(|source| !source.is_empty()) {
        Some(source) => {
            let start = source.char_indices().nth(column.saturating_sub(1)).map_or(source.len(), |(offset, _)| offset);
            let mut rest = source[start..].char_indices().skip(1);
            let word = rest.find(|&(_, next)| next.is_whitespace() || ",:()[]{}<>".contains(next));
            let span = start..word.map_or(source.len(), |(length, _)| start + length);
            group.element(
                Snippet::source(source)
                    .path(&place.file)
                    .line_start(line)
                    .annotation(AnnotationKind::Primary.span(span)),
            )
        }
        None if line == 0 => group.element(Origin::path(place.to_string())),
        None if column == 0 => group.element(Origin::path(&place.file).line(line)),
        None => group.element(Origin::path(&place.file).line(line).char_column(column)),
    }
}
