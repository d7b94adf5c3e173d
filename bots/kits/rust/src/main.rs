mod alternator;
mod client;

use alternator::{Move, Position};
use client::Turn;

/// Returns a move and a comment, which may be empty. This one takes whatever scores most right now.
fn choose(position: &Position, turn: &mut Turn) -> (Move, String) {
    if position.last_was_pass() && position.lead() > 0 {
        return (Move::Pass, "passing wins".into());
    }
    // To pass while behind is to lose, so this bot plays a cherry while there is one.
    let mut moves = position.legal_moves();
    turn.random.shuffle(&mut moves);
    let lead_after = |candidate: &Move| -position.play(*candidate).lead();
    let cherries = moves.into_iter().filter(|&each| each != Move::Pass);
    let best = cherries.max_by_key(lead_after).unwrap_or(Move::Pass);
    (best, format!("lead {}", lead_after(&best)))
}

fn main() {
    client::run(choose);
}
