//! Every route, with the least role that may use it. A route that names a battle also needs that to be shared, or the host.

use axum::response::Response;

use super::lanes::Lane::{self, Entering, Slow, Watching};
use super::links::Role::{self, Host, Scorer, Watcher};
use super::pages::{battle, download, history, home, manage, matches, screen, seat, sql, start};
use super::reply::Document;
use super::visit::Visit;
use super::{layout, pages};
use crate::error::Result;

/// Draws a page, or another document.
pub type Draw = fn(&Visit) -> Result<Document>;
type Act = fn(&Visit) -> Result<Response>;

/// What answers a route.
#[derive(Clone, Copy)]
pub enum Handler {
    /// A GET whose document is kept until its battle changes, or any battle if it names none.
    Live(Draw),
    /// A GET that is worked out each time.
    Get(Draw),
    /// A GET that is answered with something other than a page.
    Fetch(Act),
    /// With the page of its form, on which a refusal is shown.
    Post(Act, Draw),
}

/// One line of the table of routes.
pub struct Route {
    pub path: &'static str,
    /// `None` for what needs no link, and so tells nothing.
    pub least: Option<Role>,
    pub lane: Lane,
    pub handler: Handler,
}

const fn route(path: &'static str, least: Option<Role>, lane: Lane, handler: Handler) -> Route {
    Route {
        path,
        least,
        lane,
        handler,
    }
}

#[rustfmt::skip]
pub static ROUTES: &[Route] = {
    use Handler::*;
    &[
        route("/app.css", None, Watching, Fetch(layout::styles)),
        route("/app.js", None, Watching, Fetch(layout::script)),
        route("/join/{secret}", None, Watching, Fetch(home::join)),
        route("/", Some(Watcher), Watching, Live(home::page)),
                route("/screen", Some(Watcher), Watching, Live(screen::of_all)),
        route("/battles/{battle}", Some(Watcher), Watching, Live(battle::page)),
        route("/battles/{battle}/json", Some(Watcher), Watching, Live(battle::json)),
        route("/battles/{battle}/print", Some(Watcher), Watching, Live(battle::sheet)),
        route("/battles/{battle}/screen", Some(Watcher), Watching, Live(screen::page)),
        route("/battles/{battle}/seats", Some(Watcher), Watching, Fetch(seat::choose)),
        route("/battles/{battle}/seats/{seat}", Some(Watcher), Watching, Live(seat::page)),
        route("/battles/{battle}/matches", Some(Watcher), Watching, Live(matches::list)),
        route("/battles/{battle}/matches/{match}", Some(Watcher), Watching, Live(matches::page)),
        route("/battles/{battle}/matches/{match}", Some(Scorer), Entering, Post(matches::enter, matches::page)),
        route("/battles/{battle}/manage", Some(Host), Watching, Live(manage::page)),
        route("/battles/{battle}/amend", Some(Host), Entering, Post(pages::amend::enter, manage::page)),
        route("/battles/{battle}/share", Some(Host), Entering, Post(manage::share, manage::page)),
        route("/battles/{battle}/play", Some(Host), Watching, Post(pages::play::play, battle::page)),
        route("/battles/{battle}/files/{file}", Some(Host), Slow, Fetch(download::file)),
        route("/start", Some(Host), Watching, Get(start::form::page)),
        route("/start", Some(Host), Slow, Post(start::start, start::form::page)),
        route("/event", Some(Host), Slow, Get(history::event)),
        route("/history", Some(Host), Slow, Get(history::page)),
        route("/careers", Some(Host), Slow, Fetch(history::find_career)),
        route("/careers/{career}", Some(Host), Slow, Get(history::career)),
        route("/careers/{career}/versus/{foe}", Some(Host), Slow, Get(history::versus)),
        route("/ratings", Some(Host), Slow, Get(history::ratings)),
        route("/sql", Some(Host), Watching, Get(sql::page)),
        route("/sql", Some(Host), Slow, Post(sql::ask, sql::page)),
    ]
};
