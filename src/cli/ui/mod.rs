//! What a person sees and answers: lines, bars, questions, animations and Ctrl-C.

mod manual;
pub mod pace;
pub mod play;
pub mod prompt;
pub mod results;
pub mod screen;
pub mod signals;
pub mod stage;
pub mod terminal;
