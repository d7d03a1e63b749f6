//! Other systems have no sandbox, and `carrel status` says so.

use super::Grants;

pub fn is_sandbox_whole() -> bool {
    false
}

pub fn confine(_: &Grants) -> std::io::Result<()> {
    Ok(())
}
