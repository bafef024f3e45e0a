// Keep a game's moves. They are kept as their words, which outlast a change in the game's steps.

function keepGame(explorer) {
  const name = `game ${explorer.name}`, tracks = Object.values(explorer.tracks);

  explorer.element.addEventListener("moved", () => remember(name, {
    shown: explorer.track.name,
    moves: Object.entries(explorer.decided).map(([number, {step, option}]) => {
      const track = tracks[number];
      return {track: track.name, step: track.labels[step], option: track.choice.labels[option]};
    }),
  }));

  keepShowing(() => {
    const kept = recall(name), decided = {};
    if (!kept) return;
    const numberOf = words => tracks.findIndex(track => track.name === words);
    for (const move of kept.moves) {
      const number = numberOf(move.track), track = tracks[number];
      const step = track?.labels.indexOf(move.step);
      const option = track?.choice.labels.indexOf(move.option);
      if (step >= 0 && option >= 0) decided[number] = {step, option};
    }
    const number = Math.max(0, numberOf(kept.shown));
    explorer.show({number, step: tracks[number].start, decided});
  });
}
