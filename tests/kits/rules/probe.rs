#[path = "src/alternator.rs"]
mod alternator;

use alternator::{Color, Position};

fn perft(position: Position, depth: usize) -> u64 {
    if depth == 0 {
        return 1;
    }
    let moves = position.legal_moves().into_iter();
    moves.map(|each| perft(position.play(each), depth - 1)).sum()
}

fn main() {
    for line in std::io::stdin().lines().map(Result::unwrap) {
        let words: Vec<&str> = line.split(' ').collect();
        let [width, height, depth] = [0, 1, 2].map(|index| words[index].parse().unwrap());
        let mut position = Position::start(width, height);
        for word in &words[3..] {
            let mut moves = position.legal_moves().into_iter();
            position = position.play(moves.find(|each| each.to_string() == *word).unwrap());
        }
        let [black, white] = [Color::Black, Color::White].map(|color| position.score(color));
        print!("{} {black} {white} {}", perft(position, depth), position.lead());
        for index in 0..width * height {
            print!(" {}", position.sizes[8 * (index / width) + index % width]);
        }
        for each in position.legal_moves() {
            print!(" {each}");
        }
        println!();
    }
}
