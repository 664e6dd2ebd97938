//! A cross-table.

use maud::{Markup, html};

use crate::model::words::printable;
use crate::report::{CrossCell, CrossTable};

pub fn cross_table(table: &CrossTable) -> Markup {
    let tint = |mark: &CrossCell| match mark.tally.wins.cmp(&mark.tally.losses) {
        std::cmp::Ordering::Greater => Some("won"),
        std::cmp::Ordering::Less => Some("lost"),
        std::cmp::Ordering::Equal => None,
    };
    html! {
        figure {
            div.scroll {
                table.cross style={ "--columns:" (table.headings.len()) } {
                    thead { tr {
                        th.label {}
                        @for heading in &table.headings { th scope="col" { (heading) } }
                    } }
                    @for (row, (label, marks)) in table.labels.iter().zip(&table.marks).enumerate() {
                        tr {
                            th.label scope="row" { small { (row + 1) } (printable(label)) }
                            @for (column, mark) in marks.iter().enumerate() {
                                @let is_own = table.has_diagonal && row == column;
                                td class=[is_own.then_some("own").or(tint(mark))] { (mark.text) }
                            }
                        }
                    }
                }
            }
        }
    }
}
