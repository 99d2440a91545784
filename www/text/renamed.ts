const PASTE = [
  "Paste or drop the output of nccl-tests, OSU or IMB, or a table of sizes and times.",
  "Then nvidia-smi topo -m, topology.conf, NCCL’s topology XML or a list of links. Or an MSCCL schedule.",
] as const;

const sentences = (text: string): string[] => text.split(/(?<=\.) |(?<=。)/);
const beforeStop =
  (hole: string) =>
  (text: string): string =>
    text.replace(/[.。]?$/, (stop) => hole + stop);

/**
 * The keys of version 1 translation files whose templates read differently today. If holes have moved,
 * `change` has what stands for each old one: `["", "{0}"]` drops `{0}` and turns `{1}` into `{0}`.
 * If a text has been split or has gained a hole, `change` makes the new translation from the old one.
 */
export const RENAMED: [old: string, template: string, change?: string[] | ((old: string) => string)][] = [
  ["marks n messages that slow each other.{0}", "marks n messages that slow each other.", [""]],
  ["Desk", "Editor"],
  ["Slow links by", "Delay factor"],
  ["nics", "NICs a node"],
  ["local-bandwidth", "Rate in a node"],
  ["local-latency", "Delay in a node"],
  ["The link", "From the page’s address"],
  ["The schedule for MSCCL, or LogGOPSim", "The schedule for MSCCL (in place), or LogGOPSim"],
  ["rank {0} {1} late", "rank {0} starts {1} late"],
  [
    "One row of numbers per rank, or digits, or random",
    "One row of numbers per rank, or digits, small or random",
  ],
  ["{0} of", "of", [""]],
  ["Not correct. {0}", "Not correct.", [""]],
  ["among those still in", " among those still active"],
  ["in each node,", "in each node, "],
  ["among the ranks with the same shard,", "among the ranks with the same shard, "],
  ["among the leaders,", "among the leaders, "],
  ["segment {0} of", "segment {0} of "],
  ["on every ring,", "on every ring, "],
  ["for the first slice", " for the first slice"],
  ["along {0}{1},", "along {0}{1}, "],
  ["to rank {0}", " to rank {0}"],
  ["is the bottleneck:", " is the bottleneck: "],
  ["up to {0} messages share it, and", "up to {0} messages share it, and "],
  ["on rank {0}", " on rank {0}"],
  ["to {0}", " to {0}"],
  ["There is {0}>{1}.", " There is {0}>{1}."],
  ["rank {0} on", "rank {0} on "],
  ["the largest power of two within P", "the largest power of two within {0}"],
  ["the exponent of the largest power of k within P", "the exponent of the largest power of k within {0}"],
  ["the set bits in the distances 1 to P−1", "the set bits in the distances 1 to {0}−1"],
  [
    "The measured times, the fit and the residuals. The table below has the same.",
    "The measured times, the fit and the residuals. The table below has the same data.",
  ],
  ["The model of it", "Network model of it"],
  ["{0}, it seems", "probably {0}"],
  ["Rate of a link or card", "Rate of a link or NIC"],
  [
    "Works everywhere, and is the only kind that Canvas keeps. Paste it into the HTML editor.",
    "Works everywhere, and is the only kind that Canvas does not strip. Paste it into the HTML editor.",
  ],
  ["Take it back", "Remove this message"],
  ["Send, and go on", "Send and continue"],
  ["Desk", "Editor"],
  ["The schedule for MSCCL, or LogGOPSim", "The schedule for MSCCL (in place), or LogGOPSim"],
  [
    "One row of numbers per rank, or digits, or random",
    "One row of numbers per rank, or digits, small or random",
  ],
  ["From the starter", "From the starter code"],
  ["To compare", "For comparison"],
  [
    "a prediction needs a question, at least two choices, and an answer, a nearest or a least that picks one of them.",
    'a prediction needs a question, at least two choices, and an "answer", "nearest" or "least" key that picks one of them.',
  ],
  ["✗ Not that.", "✗ Incorrect."],
  [
    "{0} starts with no case. The cases are: {1}.",
    "{0} does not start with the name of a case. The cases are: {1}.",
  ],
  ["{0} has no {1}. There is: {2}.", "{0} has no {1}. It has: {2}."],
  ["A row shows the least of {0} ranks.", "A row shows the least complete of {0} ranks."],
  [
    "That flaw does this algorithm no harm. Try another:",
    "That flaw does not break this algorithm. Try another:",
  ],
  ["Put in a flaw, and see what the proof makes of it:", "Add a flaw, and see whether the proof catches it:"],
  ["Payloads really sent, with the data that ran", "Payloads actually sent in this run"],
  ["In all", "Total"],
  [
    "The hub can hold each message for its α + bytes/W, scaled.",
    "Each message can be delayed by a multiple of its α + bytes/W.",
  ],
  [
    "challenge: it checks P = {0}, which its scenario refuses. {1}",
    "it checks P = {0}, which its scenario rejects. {1}",
  ],
  ["Bytes in all", "Total bytes"],
  ["Start-ups in a row", "Sequential start-ups"],
  ["To best", "Vs. best"],
  ["{0} passes {1} at {2}", "{0} overtakes {1} at {2}"],
  ["× is against the fastest.", "× is relative to the fastest."],
  ["Other shape", "Wrong shape"],
  ["Other type", "Wrong type"],
  ["press Play to watch the ranks meet the fault.", "press Play to see how the ranks react to the fault."],
  ["no result is offered.", "no result is returned."],
  [
    "{0} ended with the error {1}, and none offers a result.",
    "{0} ended with the error {1}, and none returns a result.",
  ],
  [
    "each rank goes on as soon as its own messages are in.",
    "each rank continues as soon as its own messages arrive.",
  ],
  ["Mend {0}", "Remove {0}"],
  ["Elements run", "Elements to run"],
  ["The letters of formulas", "The symbols used in formulas"],
  ["A mean divides", "When a mean divides"],
  ["Near links show their worst.", "Links drawn as one show the worst among them."],
  [
    "{0} ranks and their messages at step {1}. The Grid tab has the same as a table.",
    "{0} ranks and their messages at step {1}. The Grid tab shows the same data as a table.",
  ],
  ["┆ ended before", "┆ end before the change"],
  [
    "Run on Workers at watching speed, and break them",
    "Run on Workers slowly enough to watch, and break them",
  ],
  [
    "Data goes round the ring in both directions at once. That halves the time where each direction has a link of its own, and gains nothing through the one port of the textbook model.",
    "Data goes around the ring in both directions at once. That halves the time where each direction has a link of its own, and gains nothing through the one port of the textbook model.",
  ],
  [
    "ranks that have the result send it {0} on, so that {1} of the {2} have it.",
    "ranks that have the result send it {0} ahead, so that {1} of the {2} have it.",
  ],
  [
    "ranks that hold several chunks hand the farther half of them on.",
    "ranks that hold several chunks pass on the half that has farther to go.",
  ],
  [
    "each rank sends the last {0} of its {1} open chunks {2} ahead, and combines what comes from {3} behind.",
    "each rank sends the last {0} of its {1} unfinished chunks {2} ahead, and combines what comes from {3} behind.",
  ],
  [
    "every rank sends chunk r to rank r, which files it under the sender.",
    "every rank sends chunk r to rank r, which stores it in the sender's position.",
  ],
  [
    "Two binary trees each reduce and broadcast half of the vector, in a pipeline. A rank that is inside one tree is a leaf of the other, so it nears the ring's bandwidth in logarithmic depth.",
    "Two binary trees each reduce and broadcast half of the vector, in a pipeline. A rank that is an inner node of one tree is a leaf of the other, so the algorithm approaches the ring's bandwidth in logarithmic depth.",
  ],
  [
    "each rank that sat out gets the result from its partner.",
    "each rank that was idle gets the result from its partner.",
  ],
  [
    "to leave {0}, {1} will sit out, each giving its vector to the next rank.",
    "{1} will go idle, leaving {0} active. Each gives its vector to the next rank.",
  ],
  [
    "the odd rank of each pair hands over its combined half, and sits out.",
    "the odd rank of each pair hands over its combined half, and goes idle.",
  ],
  [
    "Ranks first reduce inside their node, where links are fast, then allreduce between nodes, and last hand the result out inside the node. One leader can speak for a node, or each of its ranks for one shard.",
    "Ranks first reduce inside their node, where links are fast, then allreduce between nodes, and last hand the result out inside the node. Between nodes, either one leader acts for each node, or each of its ranks handles one shard.",
  ],
  [
    "The nodes differ in size, so leaders stand in for shards.",
    "The nodes differ in size, so leaders are used instead of shards.",
  ],
  ["takes a bare name. Leave its options out.", "takes only an algorithm's name. Leave its options out."],
  ["InfiniBand's SHARP; NCCL's NVLS is akin", "InfiniBand's SHARP; NCCL's NVLS is similar"],
  [
    "The second group reduces and sends its result across, and only then does the first group's leader reduce and reply. Each group ends with the other's result, after the two reductions end to end.",
    "The second group reduces and sends its result across, and only then does the first group's leader reduce and reply. Each group ends with the other's result, after the two reductions have run in sequence.",
  ],
  [
    "rank 0 sends its group's result to rank {0} and takes up the one it set aside.",
    "rank 0 sends its group's result to rank {0} and keeps the one it set aside.",
  ],
  [
    "This is {0}'s {1} for {2}. Leave bytes out to see what it does with the data that is run.",
    "This is {0}'s {1} for {2}. Leave out the key bytes to see what it does with the data that is run.",
  ],
  [
    "Every rank sends its whole vector to one root, which combines them and sends the result back to each. All messages queue at the root's port, so the time grows in step with the ranks.",
    "Every rank sends its whole vector to one root, which combines them and sends the result back to each. All messages queue at the root's port, so the time grows linearly with the number of ranks.",
  ],
  [
    "Several rings each take a slice of the vector, and are laid out so that they share no slow link. Each visits a whole node before it leaves by a card of its own; on a DGX-1 they fill every NVLink.",
    "Several rings each take a slice of the vector, and are laid out so that they share no slow link. Each visits a whole node before it leaves by a NIC of its own; on a DGX-1 they fill every NVLink.",
  ],
  ["one for each card, or as many as the cables allow", "one for each NIC, or as many as the cables allow"],
  ["each rank that sat out gets the result.", "each rank that was idle gets the result."],
  [
    "The vector is cut into one chunk per rank, and each chunk travels once round the ring collecting contributions, then once more to hand out the result. Every link is busy all the time and no rank sends more than twice its vector, but it takes 2(P−1) steps.",
    "The vector is cut into one chunk per rank, and each chunk travels once around the ring collecting contributions, then once more to hand out the result. Every link is busy all the time and no rank sends more than twice its vector, but it takes 2(P−1) steps.",
  ],
  [
    "Rings side by side, each with its own slice of the vector and its own network card",
    "Rings side by side, each with its own slice of the vector and its own NIC",
  ],
  [
    "its chunk, and puts what arrives in the freed place",
    "its chunk, and puts what arrives in that chunk's place",
  ],
  [
    "Partners swing left and right round a ring at distances 1, 1, 3, 5, 11, …, about two thirds of recursive doubling's. The textbook cost is the same, and the gain is in hops and shared links on a torus.",
    "Partners swing left and right around a ring at distances 1, 1, 3, 5, 11, …, about two thirds of recursive doubling's. The textbook cost is the same, and the gain is in hops and shared links on a torus.",
  ],
  ["round {0}, partners {1} apart {2}.", "around {0}, partners {1} apart {2}."],
  [
    "trade the chunks that the other will go on to reach",
    "trade the chunks meant for the ranks that the other will reach later",
  ],
  ["the sum of the axes' lengths, each less one", "the sum of the axes' lengths, each minus one"],
  [
    "Every rank's whole vector travels round the ring, and each rank adds each one as it passes. It sends P/2 times as much as the chunked ring, and ranks add in different orders, so their float bits can differ.",
    "Every rank's whole vector travels around the ring, and each rank adds each one as it passes. It sends P/2 times as much as the chunked ring, and ranks add in different orders, so their float bits can differ.",
  ],
  [
    "the schedule has a helper on a switch that this lacks.",
    "the schedule has a helper on a switch that this topology does not have.",
  ],
  [
    "a run with faults needs a supervisor. Use the package's run.",
    "a run with faults needs failure detection. Use run from the npm package.",
  ],
  [
    "These sizes cannot determine α (alpha): start-ups are too little of the time even at {0}. Measure smaller ones.",
    "These sizes cannot determine α (alpha): start-ups are too small a part of the time even at {0}. Measure smaller ones.",
  ],
  [
    "These sizes cannot determine the bandwidth: transfers are too little of the time even at {0}. Measure larger ones.",
    "These sizes cannot determine the bandwidth: transfers are too small a part of the time even at {0}. Measure larger ones.",
  ],
  ["a node's {0} cards", "a node's {0} NICs"],
  [
    "Busbw is a rescaled time, not a wire's speed: it passes the link rate where there are more cards than given, or where less than a ring's traffic crosses them.",
    "Busbw is a rescaled time, not a wire's speed: it exceeds the link rate where there are more NICs than given, or where less than a ring's traffic crosses them.",
  ],
  [
    "Latency rules below about {0}, and bandwidth above.",
    "Latency dominates below about {0}, and bandwidth above.",
  ],
  ["A ring through each card, as NCCL lays them.", "A ring through each NIC, as NCCL arranges them."],
  ["{0} cards", "{0} NICs"],
  ["{0} card", "{0} NIC"],
  ["The host's maker", "The host CPU's vendor"],
  [
    "The table at line {0} has no title, and was taken for an allreduce.",
    "The table at line {0} has no title, and was assumed to be an allreduce.",
  ],
  [
    "In line {0}, the size over the time is not the algbw. Check its columns and units.",
    "In line {0}, the size divided by the time does not match the algbw. Check its columns and units.",
  ],
  [
    "The table at line {0} lists {1} ranks, but its busbw is that of {2}, which was taken.",
    "The table at line {0} lists {1} ranks, but its busbw implies {2}, so that number was used.",
  ],
  ["{0} is not a number from 0.", "{0} is not a number of 0 or more."],
  [
    "{0} starts nothing that is known. Use {1}.",
    "{0} is not in a format that the playground reads. Use {1}.",
  ],
  [
    "it has too many steps for so many ranks and lanes to be put on one clock.",
    "it has too many steps for so many ranks and lanes: working out the step clock exceeds the limit.",
  ],
  [
    "too many thread blocks pass sums of one chunk on at once.",
    "too many thread blocks forward sums of one chunk at once.",
  ],
  ["it has no GPUs or nodes for ranks to sit on.", "it has no GPUs or nodes to place ranks on."],
  [
    "Line {0} joins nothing to the rest, and was taken for a title.",
    "Line {0} is not connected to the rest, and was read as a title.",
  ],
  ["Line {0} is not a link, and was taken for a title.", "Line {0} is not a link, and was read as a title."],
  [
    "No name says switch, leaf, spine or the like, so every vertex can hold a rank and passes messages on.",
    "No name contains switch, leaf, spine or the like, so every vertex can hold a rank and passes messages on.",
  ],
  [
    "The file gives no speed for {0}, so each was taken for {1} GB/s each way.",
    "The file gives no speed for {0}, so each was assumed to be {1} GB/s each way.",
  ],
  [
    "Blocks say nothing of switches. Each was taken for one switch, with one more above them all.",
    "Blocks say nothing of switches. Each was treated as one switch, with one more above them all.",
  ],
  ["it has {0} for {1}, whose own row has {2}.", "it has {0} for {1}, but that device's own row has {2}."],
  [
    "The matrix gives no speeds. An NVLink was taken for 25 GB/s each way; Pascal's have 20 and Blackwell's 50.",
    "The matrix gives no speeds. Unless a log or the key gpu names the GPU, an NVLink is assumed to be 25 GB/s each way; Pascal's have 20 and Blackwell's 50.",
  ],
  [
    "has the id {0}, and so has an earlier one. Give each its own.",
    "has the id {0}, as does an earlier one. Give each its own.",
  ],
  [
    "Message {0} never sets out, because the lists of after form a cycle that it waits for.",
    'Message {0} is never sent, because the "after" lists form a cycle that it waits for.',
  ],
  ["send to rank {0} with one tag", "send to rank {0} with the same tag"],
  ["receive from rank {0} with one tag", "receive from rank {0} with the same tag"],
  ["{0}; they part at step {1}", "{0}; they first differ at step {1}"],
  ["it waits for ever at step {0}", "it waits forever at step {0}"],
  [
    "the stage draws up to {0} {1}, not {2}. The API and the command take more.",
    "the stage draws up to {0} {1}, not {2}. The API and the command line allow more.",
  ],
  ["Elements per rank that are really run", "Elements per rank that are actually run"],
  [
    "The size per rank that is costed; it allocates nothing",
    "The size per rank that costs are computed for; no memory is allocated for it",
  ],
  [
    "The largest send that ends without its receive",
    "The largest send that completes before its receive is posted",
  ],
  [
    "Where ranks sit: linear, shuffled, or each rank's endpoint",
    "Where ranks are placed: linear, shuffled, or each rank's endpoint",
  ],
  ["Cables that are gone, such as h0>h1", "Cables that are removed, such as h0>h1"],
  [
    "Holds each message of a run for this many times its α + bytes/W",
    "Delays each message of a run by this many times its α + bytes/W",
  ],
  [
    "The most that each message of a run is held for at random, on top",
    "The largest random delay added to each message of a run",
  ],
  ["workers where there are any", "workers where available"],
  [
    "{0} parts values with both commas and spaces. Use one of them, and write decimals as 2.5.",
    "{0} separates values with both commas and spaces. Use one of them, and write decimals as 2.5.",
  ],
  ["the card {0}", "the NIC {0}"],
  [
    "Each node has a fast switch inside, and network cards that join it to one outer switch. Local rank i uses card i mod nics, unless its send names one.",
    "Each node has a fast switch inside, and NICs that join it to one outer switch. Local rank i uses NIC i mod nics, unless its send names one.",
  ],
  ["Network cards in a node", "NICs in a node"],
  ["{0}>{1} has no card {2}. The last is {3}.", "{0}>{1} has no NIC {2}. The last is {3}."],
  [
    "Three levels of switches with k ports each join k³/4 hosts at full bisection. A message climbs by the switches that its destination's number picks, and comes down the only way.",
    "Three levels of switches with k ports each join k³/4 hosts at full bisection. A message goes up through switches chosen by its destination's number, and then takes the only path down.",
  ],
  ["one is there twice. Give each node its own id.", "an id is there twice. Give each node its own id."],
  [
    "Hosts hang from leaf switches, and every leaf has a cable to every spine. With fewer spines than hosts on a leaf, traffic between leaves queues. The static route takes spine destination mod spines.",
    "Hosts connect to leaf switches, and every leaf has a cable to every spine. With fewer spines than hosts on a leaf, traffic between leaves queues. The static route takes spine destination mod spines.",
  ],
  [
    "Each GPU has a link to its node's fast switch, and a card of its own to the rail switch of its local rank. A message to another rail first crosses its own node, to the GPU on that rail.",
    "Each GPU has a link to its node's fast switch, and a NIC of its own to the rail switch of its local rank. A message to another rail first crosses its own node, to the GPU on that rail.",
  ],
  [
    "A line whose ends are joined. A message goes the shorter way round, and upward on a tie.",
    "A line whose ends are joined. A message goes the shorter way around, and toward higher numbers on a tie.",
  ],
  [
    "A grid with a cable between neighbours. A message corrects one coordinate at a time, x first.",
    "A grid with a cable between neighbours. A message travels along one axis at a time, x first.",
  ],
  [
    "A mesh whose rows and columns are rings. A message goes the shorter way round each, x first, and upward on a tie. An axis of length 2 has one cable.",
    "A mesh whose rows and columns are rings. A message goes the shorter way around each, x first, and toward higher coordinates on a tie. An axis of length 2 has one cable.",
  ],
  [
    "Endpoints whose numbers differ in one bit are neighbours. A message corrects the lowest bit first.",
    "Endpoints whose numbers differ in one bit are neighbours. A message crosses the lowest differing bit first.",
  ],
  ["the least that fits", "the smallest that fits"],
  [
    "After step {0}: the darker a chunk, the more inputs it has.",
    "After step {0}: the stronger a chunk’s colour, the more inputs it has.",
  ],
  ["darker is busier.", "stronger colours are busier."],
  [
    "{0} did not load. Check that it is beside allreduce-playground.js and from the same build, then reload.",
    "The script {0} did not load. Check that it is beside allreduce-playground.js and from the same build, then reload.",
  ],
  [PASTE.join("\n\n"), PASTE[0], (old) => old.split("\n\n")[0] ?? ""],
  [PASTE.join("\n\n"), PASTE[1], (old) => old.split("\n\n")[1] ?? ""],
  ["The stage at step {0}{1}", "The stage at step {0}", ["{0}", ""]],
  ["The whole run, animated{0}", "The whole run, animated", [""]],
  [
    "{0} on {1} over {2}: {3} in the network model",
    "{0} on {1} over {2}: {3} in the network model{4}",
    (old) => `${old}{4}`,
  ],
  ["{0} on {1}, in the network model", "on {0}, in the network model", ["", "{0}"]],
  ["Textbook model, topology ignored{0}", "Textbook model, topology ignored", [""]],
  ["Textbook model, topology ignored: {0}{1}", "Textbook model, topology ignored: {0}.", ["{0}", "."]],
  [". ◇ Network model, on {0}", "◇ Network model, on {0}.", (old) => `${old.replace(/^[.。]/, "")}.`],
  [
    "{0} Network model, without slow or cut links. {1}",
    "Network model, without slow or cut links.",
    ["", ""],
  ],
  ["equals the direct result", "equals the exact result"],
  ["differs only by rounding", "differs from the exact result only by rounding"],
  ["All ranks get the same float bits.", "All ranks get the same bits."],
  [
    "Ranks bracket the sum differently, so their float bits can differ.",
    "Ranks combine the inputs in different orders, so their bits can differ.",
  ],
  ["the ranks’ float bits can differ", "the ranks’ bits can differ"],
  ["Direct: {0}", "Exact:", [""]],
  ["Results{0}, against the inputs combined directly in rank order", "Results{0}, against the exact result"],
  [
    "The schedule’s {0} were run on symbols instead of numbers, so this holds for any inputs.",
    "The schedule’s {0} were run on symbols instead of numbers, so this holds for any inputs{1}.",
    beforeStop("{1}"),
  ],
  [
    "The schedule never ends, so it has no time.",
    "The schedule never ends, so it has no time{0}.",
    beforeStop("{0}"),
  ],
  ["Before {0}, after", "Before", (old) => old.split("{0}")[0] ?? ""],
  ["Before {0}, after", "{0} {1}, after", (old) => `{0} {1}${old.split("{0}")[1] ?? ""}`],
  ["line {0},", "line {0}, {1}", (old) => `${old} {1}`],
  ["with {0},", "with {0}, {1}", (old) => `${old} {1}`],
  [", and meets par", "{0}, and meets par.", (old) => `{0}${old}.`],
  ["{0} is the rank itself", "{0} is the rank itself{1}", (old) => `${old}{1}`],
  [
    "allreduce only records a schedule, so nothing is awaited. Remove async, await and yield",
    "allreduce only records a schedule, so nothing is awaited. Remove async, await and yield, and use comm.step for operations that happen together",
  ],
  [
    "{0} is not known in {1}. Use any of: {2}.",
    "{0} is not known in {1}. {2}",
    (old) => `${sentences(old)[0]} {2}`,
  ],
  [
    "{0} is not known in {1}. Use any of: {2}.",
    "Use any of: {0}.",
    (old) => sentences(old).slice(1).join(" ").replace("{2}", "{0}"),
  ],
  [
    "the limit for a simulation is {0} links, and {1} messages on their way at once, over {2} hops in all. Use fewer ranks.",
    "the limit for a simulation is {0} links, and {1} messages in flight at once, over {2} hops in total.",
    (old) => sentences(old)[0] ?? "",
  ],
  [
    "the limit for a simulation is {0} links, and {1} messages on their way at once, over {2} hops in all. Use fewer ranks.",
    "Use fewer ranks.",
    (old) => sentences(old).slice(1).join(" "),
  ],
  ["bandwidth", "W, bandwidth", (old) => `W, ${old}`],
  ["leaf switches", "{0} leaf switches", (old) => `{0} ${old}`],
  ["pci bridges", "{0} PCI bridges", (old) => `{0} ${old}`],
  ["nodes on several leaves", "{0} nodes on several leaves", (old) => `{0} ${old}`],
  [", the smallest case that fails", ", the first case that fails"],
  ["{0} · id {1}", "{0} (id {1})"],
];
