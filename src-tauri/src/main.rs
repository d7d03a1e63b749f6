//! `carrel`: the window, or with a subcommand the command line. Both only call core.

mod cli;
mod window;

use std::process::ExitCode;

use carrel_core::{Carrel, Config, Result};
use cli::Arguments;

fn main() -> ExitCode {
    carrel_worker::forbid_core_dumps();
    match run(Arguments::from_command_line()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            cli::report(&error);
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: Arguments) -> Result<()> {
    let config = Config::from_env()?;
    carrel_core::start_logging(&config.home);
    let carrel = Carrel::new(config);
    match arguments.command {
        Some(command) => cli::run(&carrel, command, arguments.json),
        None => window::run(carrel, arguments.files),
    }
}
