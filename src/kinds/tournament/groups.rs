//! Deals a seeded field into groups, each of which is a tournament of its own.

use super::settings::{Stations, TournamentOptions};
use crate::error::{Error, Result};
use crate::message::Setting;
use crate::model::words::count;
use crate::model::{Attribute, Fighter};
use crate::rules::Cast;

const MOST_GROUPS: usize = 256;

/// Each group's fighters and options. The seeds go round in a snake: A B C C B A A B C.
pub fn deal(
    field: &Cast,
    attributes: &[Attribute],
    options: &TournamentOptions,
    groups: usize,
) -> Result<Vec<(Cast, TournamentOptions)>> {
    let most = MOST_GROUPS.min(field.size() / 2);
    if !(2..=most).contains(&groups) {
        let cause = format!(
            "{} cannot make {}",
            count(field.size(), "fighter"),
            count(groups, "group")
        );
        return Err(Error::usage(cause).hint(match most {
            0 | 1 => message!("a group needs two, so leave out {}", Setting::Groups),
            _ => message!("give {} a number from 2 to {most}", Setting::Groups),
        }));
    }
    let mut members = vec![Vec::<Fighter>::new(); groups];
    let snake = (0..groups).chain((0..groups).rev()).cycle();
    for (fighter, group) in field.fighters.iter().zip(snake) {
        members[group].push(fighter.clone());
    }
    let group = |(index, fighters)| {
        let stations = options
            .stations
            .map(|all| share_of(all, index as u32, groups as u32))
            .transpose()?;
        let cast = Cast::new(field.rules.clone(), attributes, fighters, None)?;
        Ok((
            cast,
            TournamentOptions {
                stations,
                ..options.clone()
            },
        ))
    };
    members.into_iter().enumerate().map(group).collect()
}

/// The groups play at the same time, so each has stations of its own. The first groups have those that are left over.
fn share_of(all: Stations, index: u32, groups: u32) -> Result<Stations> {
    let (each, spare) = (all.count / groups, all.count % groups);
    if each == 0 {
        let cause = format!(
            "{groups} groups cannot share {}, since each has its own",
            count(all.count, "station")
        );
        return Err(Error::usage(cause).hint(message!(
            "give {} at least {groups}, or leave it out",
            Setting::Stations
        )));
    }
    Ok(Stations {
        first: all.first + index * each + index.min(spare),
        count: each + u32::from(index < spare),
    })
}
