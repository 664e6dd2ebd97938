//! The pages of a running event: a form in, one action, a report's sections out.

mod address;
mod app;
mod cache;
mod dispatch;
mod fields;
mod form;
mod lanes;
mod layout;
mod links;
mod pages;
mod reply;
mod routes;
mod runs;
mod sections;
mod server;
mod visit;
mod wording;

pub use self::links::Role;
pub use self::server::Listening;
