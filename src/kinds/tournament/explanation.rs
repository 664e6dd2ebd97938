//! Why a round of a Swiss has its pairs: what the Dutch system knew of each player, and why the bye went where it did.

use itertools::Itertools;

use super::engine::dutch::{DutchPlayer, Float, Strength};
use super::engine::scoreboard::{Match, Status};
use super::engine::swiss_pairing::PairedBy;
use super::report::StoredTournament;
use crate::model::words::{count, first_few};
use crate::model::{Seat, Side, Table, count_points, in_points, row};
use crate::report::{Audience, Section, column_of};

fn float_name(float: Option<Float>) -> Option<&'static str> {
    float.map(|float| if float == Float::Up { "up" } else { "down" })
}

impl StoredTournament {
    /// A row for each who was paired, by rank, as the results before that round stand now.
    pub(super) fn explanation(&self, round: u32) -> Section {
        let (tournament, wording) = (&self.tournament, self.wording());
        let is_paired = |one: &&Match| one.round.number == round && one.status != Status::Absent;
        let matches = tournament
            .scoreboard
            .matches()
            .iter()
            .filter(is_paired)
            .collect_vec();
        let mut match_of = vec![None; tournament.entrants.len()];
        matches.iter().for_each(|&one| {
            one.seats()
                .for_each(|seat| match_of[seat.index()] = Some(one))
        });
        let present = tournament
            .seats()
            .filter(|seat| match_of[seat.index()].is_some())
            .collect_vec();
        let before = tournament.after_round(round - 1);
        let players = before.dutch_players(round, &present);

        let side_name = |side: Side| side.of(tournament.settings.side_names());
        // Names that start alike, as Red and Rose do, would make the same letter.
        let initials = tournament
            .settings
            .side_names()
            .map(|name| name.chars().next());
        let letter = |side: &Side| {
            side.of(initials)
                .filter(|_| initials[0] != initials[1])
                .unwrap_or(side.of(['a', 'b']))
        };
        let points = column_of(players.iter().map(|(_, player)| in_points(player.points)));
        let rows = players
            .iter()
            .zip(points)
            .filter_map(|((seat, player), points)| {
                let one = match_of[seat.index()]?;
                let (foe, preference) = (one.foe_of(*seat), player.colours.preference());
                let strength = preference.map(|own| match own.strength {
                    Strength::Mild => "mild",
                    Strength::Strong => "strong",
                    Strength::Absolute => "absolute",
                });
                let float = foe.map_or(Some(Float::Down), |foe| {
                    Float::between(player.points, before.points(foe))
                });
                Some(row![
                    *seat,
                    points,
                    tournament.entrant(*seat).seed,
                    wording.label(*seat),
                    player
                        .colours
                        .sides()
                        .iter()
                        .map(letter)
                        .collect::<String>(),
                    preference.map(|own| side_name(own.side)),
                    strength,
                    float_name(player.floats[1]),
                    float_name(player.floats[0]),
                    foe.map(|_| side_name(if one.sides[0] == Some(*seat) {
                        Side::A
                    } else {
                        Side::B
                    })),
                    foe.map_or("bye", |foe| wording.label(foe)),
                    float_name(float),
                    player.may_have_bye,
                    player.unplayed_rounds
                ])
            });
        let columns = "seat score_group seed name sides preference strength float_before_last last_float side foe float may_have_bye unplayed_rounds";
        let bye = matches
            .iter()
            .find(|one| one.status == Status::Bye && one.paired_by == Some(PairedBy::Dutch));
        let bye = bye.and_then(|one| self.reason_for_bye(one.sides[0]?, &players));
        let title = match matches.is_empty() {
            true => format!("Round {round} is not paired yet"),
            false => format!("How round {round} was paired"),
        };
        let section = Section::new("explanation", title, Table::new(columns, rows))
            .hiding("seat may_have_bye unplayed_rounds")
            .titling(&[("score_group", "group"), ("preference", "due"), ("float_before_last", "-2"), ("last_float", "-1"), ("side", "has")])
            .sparing("seed float float_before_last strength foe").staying_a_table()
            .noting("A score group is paired among itself, its top half against its bottom half, as far as earlier meetings and sides allow. \
                     A player floats down when paired with someone on fewer points, and up when paired with someone on more; -1 and -2 are the floats of the last two rounds.")
            .only_for(Audience::Programs);
        self.how_paired(round)
            .into_iter()
            .chain(bye)
            .fold(section, Section::noting)
    }

    /// A sentence for each way, other than the Dutch system, in which a round has got its pairs.
    pub(super) fn how_paired(&self, round: u32) -> Vec<String> {
        let matches = self.tournament.scoreboard.matches().iter();
        let ways = matches
            .filter(|one| one.round.number == round)
            .filter_map(|one| one.paired_by);
        let sentence = |paired_by| match paired_by {
            PairedBy::Dutch => None,
            PairedBy::LeastCost if self.tournament.settings.is_of_release_2() => Some(
                "This Swiss began in an earlier release, and keeps that release's pairing method instead of the Dutch system.",
            ),
            PairedBy::LeastCost => Some(super::wording::NO_DUTCH_PAIRING),
            PairedBy::Given => Some("These pairs are those of the file that was imported."),
            PairedBy::Hand => Some("Some of these pairs were changed by hand."),
        };
        ways.sorted()
            .dedup()
            .filter_map(sentence)
            .map(str::to_owned)
            .collect()
    }

    fn reason_for_bye(&self, seat: Seat, players: &[(Seat, DutchPlayer)]) -> Option<String> {
        let (_, own) = players.iter().find(|(other, _)| *other == seat)?;
        let names = |is_such: &dyn Fn(&DutchPlayer) -> bool| {
            let others = players
                .iter()
                .filter(|(other, player)| *other != seat && is_such(player));
            Some(first_few(
                others.map(|(other, _)| self.wording().label(*other)),
                8,
            ))
            .filter(|names| !names.is_empty())
        };
        let (name, points) = (self.wording().label(seat), count_points(own.points));
        let mut sentences = vec![format!(
            "{name} has the bye, which goes to the lowest score that can have it: {points} (C5)."
        )];
        let barred = names(&|other| other.points <= own.points && !other.may_have_bye);
        sentences.extend(barred.map(|names| {
            format!("The bye cannot go to anyone who has already had a bye or a win without playing: {names} (C2).")
        }));
        let needed = names(&|other| other.points < own.points && other.may_have_bye);
        sentences.extend(needed.map(|names| {
            format!("If any of these had the bye, the rest could not all be paired: {names} (C4).")
        }));
        if names(&|other| other.points == own.points && other.may_have_bye).is_some() {
            let unplayed = count(own.unplayed_rounds, "round");
            sentences.push(format!(
                "Among equals it goes to one who has missed the fewest games (C9); {name} has missed {unplayed}. \
                 Then it is whoever is left when the others have their best pairs (C10 to C21), as a rule the last."
            ));
        }
        Some(sentences.join(" "))
    }
}
