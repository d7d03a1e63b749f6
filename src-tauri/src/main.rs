//! `carrel`: the window, or with a subcommand the command line. Both only call core.

mod cli;
mod window;

use carrel_core::{Carrel, Config, Result};
use cli::Arguments;

fn main() {
    carrel_worker::forbid_core_dumps();
    let ended = run(Arguments::from_command_line()).inspect_err(cli::report);
    carrel_worker::exit_now(ended.is_err().into());
}

fn run(mut arguments: Arguments) -> Result<()> {
    let config = Config::from_env()?;
    carrel_core::start_logging(&config.home);
    let carrel = Carrel::new(config);
    match arguments.command.take() {
        Some(command) => cli::run(&carrel.into(), command, &arguments),
        None => window::run(carrel, arguments.files),
    }
}
