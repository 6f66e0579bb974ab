// Holds a private table's form to the seats that its ruleset has.

const { rules, agents } = document.getElementById("terms").elements;
const limitPlayers = () => (agents.max = rules.selectedOptions[0].dataset.seats);

rules.addEventListener("change", limitPlayers);
limitPlayers();
