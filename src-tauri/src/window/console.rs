//! On Windows, one program is both a command and a window, so it may start with a console.

/// Closes a console that was opened only for this process. One that a shell shares stays.
#[allow(unsafe_code)]
pub fn close_if_unshared() {
    use windows::Win32::System::Console::{FreeConsole, GetConsoleProcessList};
    // SAFETY: the list has the length that the call is told, and the window writes to no console.
    unsafe {
        if GetConsoleProcessList(&mut [0; 2]) == 1 {
            FreeConsole().ok();
        }
    }
}
