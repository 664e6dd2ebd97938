//! The labelled fields of a form, each holding what was last sent for it.

use itertools::Itertools;
use maud::{Markup, html};

use super::form::{WebForm, field_of};
use super::wording::label;
use crate::kinds;
use crate::message::Setting;

/// The kinds that take a setting, unless it is one of all battles.
pub fn kinds_taking(setting: Setting) -> Option<String> {
    let mut takers = kinds::ALL
        .into_iter()
        .filter(|kind| kind.settings().contains(&setting));
    Some(takers.join(" ")).filter(|names| !names.is_empty())
}

fn labelled(setting: Setting, control: Markup) -> Markup {
    html! { label.entry data-kinds=[kinds_taking(setting)] { span { (label(setting).unwrap_or_default()) } (control) } }
}

impl WebForm {
    /// `usual` is shown while it is empty.
    pub fn text_field(&self, setting: Setting, usual: &str) -> Markup {
        labelled(
            setting,
            html! { input name=(field_of(setting)) value=[self.given(setting)] placeholder=(usual); },
        )
    }

    pub fn number_field(&self, setting: Setting, usual: &str) -> Markup {
        labelled(
            setting,
            html! { input name=(field_of(setting)) value=[self.given(setting)] placeholder=(usual) inputmode="numeric"; },
        )
    }

    /// `options` are values with their words.
    pub fn choice(&self, setting: Setting, options: &[(&str, &str)]) -> Markup {
        labelled(
            setting,
            html! {
                select name=(field_of(setting)) {
                    @for (value, words) in options { option value=(value) selected[self.given(setting) == Some(value)] { (words) } }
                }
            },
        )
    }

    pub fn check_box(&self, setting: Setting) -> Markup {
        html! {
            label.check data-kinds=[kinds_taking(setting)] {
                input type="checkbox" name=(field_of(setting)) checked[self.given(setting).is_some()];
                (label(setting).unwrap_or_default())
            }
        }
    }

    pub fn text_area(&self, name: &str, words: &str, rows: u8, example: &str) -> Markup {
        // A browser drops the first line break of the text, so one is put in front.
        html! {
            label.entry.wide { span { (words) }
                textarea name=(name) rows=(rows) placeholder=(example) spellcheck="false" autocapitalize="off" { "\n" (self.typed(name).next().unwrap_or_default()) }
            }
        }
    }
}
