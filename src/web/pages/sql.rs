//! The host's own SQL, which only reads, for a short time and a page of rows.

use std::time::{Duration, Instant};

use axum::response::Response;
use maud::{Markup, html};

use crate::actions::FrontEnd;
use crate::analysis::query::{self, SqlScript};
use crate::error::{Error, Reason, Result};
use crate::model::Cell;
use crate::model::words::{count, thousands};
use crate::output::html::table_section;
use crate::store::{self, Access, Isolation};
use crate::web::layout::PageFrame;
use crate::web::reply::{self, Document};
use crate::web::sections::written;
use crate::web::visit::Visit;

const MOST_TIME: Duration = Duration::from_secs(5);
const MOST_ROWS: usize = 1000;
/// Of all results together, and of any one value.
const MOST_BYTES: usize = 2_000_000;
const MOST_COLUMNS: i32 = 100;
const EXAMPLE: &str = "SELECT battle_id, name, kind, winner_name FROM battles";

pub fn page(visit: &Visit) -> Result<Document> {
    with_results(visit, html! {})
}

fn with_results(visit: &Visit, results: Markup) -> Result<Document> {
    let frame = PageFrame {
        title: "SQL",
        section: "SQL",
        ..PageFrame::default()
    };
    Ok(frame.around(visit.role, html! {
        header {
            h1 { "SQL" }
            p { "A query only reads. It gets " (MOST_TIME.as_secs()) " seconds and " (thousands(MOST_ROWS)) " rows." }
        }
        section { form.query method="post" action="/sql" data-leaves { (visit.form.text_area("query", "Query", 5, EXAMPLE)) button { "Run" } } }
        (results)
        section {
            h2 { "The views" }
            @for view in store::views()? {
                details {
                    summary { b { (view.name) } " " (view.description) }
                    dl { @for (name, meaning) in &view.columns { dt { (name) } dd { (meaning) } } }
                }
            }
        }
    }))
}

pub fn ask(visit: &Visit) -> Result<Response> {
    let script = SqlScript::new(visit.form.text("query").unwrap_or(EXAMPLE));
    query::check(&script, &[])?;
    let (mut store, started) = (visit.open(Access::Read)?, Instant::now());
    store.confine(Isolation::One, move || started.elapsed() > MOST_TIME)?;
    store.limit_rows_to(MOST_BYTES as i32, MOST_COLUMNS)?;
    let mut room = MOST_BYTES;
    let results = written(|out| {
        query::run(&store, &script, &[], &mut |columns, rows| {
            let (mut kept, mut has_more) = (Vec::new(), false);
            for row in rows {
                let mut row = row?;
                let left = room.checked_sub(row.iter().map(bytes_of).sum());
                has_more = left.is_none() || kept.len() == MOST_ROWS;
                if has_more {
                    break;
                }
                row.iter_mut()
                    .filter(|cell| **cell == Cell::Null)
                    .for_each(|cell| *cell = "NULL".into());
                room = left.unwrap_or(0);
                kept.push(Ok(row));
            }
            let tally = html! { p.aside { (count(kept.len(), "row")) @if has_more { ", and there are more than a page shows" } "." } };
            table_section(out, columns, &[], &mut kept.into_iter())?;
            out.extend(tally.0.bytes());
            // Many short statements never reach SQLite's own check of the time.
            if started.elapsed() > MOST_TIME {
                Err(Error::interrupted())
            } else {
                Ok(())
            }
        })
    });
    let results = results.map_err(|error| match error.reason {
        Reason::Interrupted => Error::failed(format!(
            "the query took more than {} seconds",
            MOST_TIME.as_secs()
        ))
        .hint("narrow it, as with WHERE battle_id = 1"),
        _ => error,
    })?;
    Ok(reply::send(visit, &with_results(visit, results)?.into()))
}

fn bytes_of(cell: &Cell) -> usize {
    match cell {
        Cell::Text(text) => 20 + text.len(),
        _ => 20,
    }
}
