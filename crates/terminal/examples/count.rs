//! Shows a bar for a second, with a note above it.

use std::time::Duration;

use gaborface_terminal::Bar;

fn main() {
    let bar = Bar::default();
    for done in 0..20 {
        bar.show("counting", done, 20);
        std::thread::sleep(Duration::from_millis(50));
    }
    bar.tell("counted to 20");
}
