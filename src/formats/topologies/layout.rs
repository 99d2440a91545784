//! Where to draw an imported network.

use crate::topology::{Graph, Point, spread};

/// `levels` has each vertex's distance from the nearest endpoint, which never falls along the vertices.
pub fn places(graph: &Graph, levels: &[usize]) -> Vec<Point> {
    let (endpoints, vertices) = (graph.endpoints, graph.names.len());
    let has_direct_cables = graph.has_direct_cables();
    if vertices == endpoints || (vertices == endpoints + 1 && !has_direct_cables) {
        return Vec::new();
    }
    // Each vertex's place along the endpoints: its own, or the mean of those below it.
    let mut along = vec![0.0; vertices];
    for (place, endpoint) in in_walking_order(graph, has_direct_cables).into_iter().enumerate() {
        along[endpoint] = place as f64;
    }
    for switch in endpoints..vertices {
        let below: Vec<f64> = (graph.neighbours[switch].iter())
            .filter(|link| levels[link.0] < levels[switch])
            .map(|link| along[link.0])
            .collect();
        along[switch] = below.iter().sum::<f64>() / below.len() as f64;
    }
    let (top, mut places, mut first) = (levels[vertices - 1], vec![[0.5; 2]; vertices], 0);
    for row in levels.chunk_by(usize::eq) {
        let mut members: Vec<usize> = (first..first + row.len()).collect();
        members.sort_by(|&one, &other| along[one].total_cmp(&along[other]));
        let is_crowded = members.windows(2).any(|pair| along[pair[1]] - along[pair[0]] < 1.0);
        for (index, &vertex) in members.iter().enumerate() {
            if is_crowded {
                along[vertex] = (index as f64 + 0.5) / row.len() as f64 * endpoints as f64 - 0.5;
            }
            let across = spread(1, endpoints) * along[vertex];
            places[vertex] = [across.clamp(0.0, 1.0), 1.0 - row[0] as f64 / top as f64];
        }
        first += row.len();
    }
    places
}

/// The endpoints as a walk down from the top switch meets them, so that few cables cross.
fn in_walking_order(graph: &Graph, has_direct_cables: bool) -> Vec<usize> {
    let (mut order, mut is_seen, mut stack) =
        (Vec::new(), vec![false; graph.names.len()], vec![graph.names.len() - 1]);
    while let Some(vertex) = stack.pop().filter(|_| !has_direct_cables) {
        if !std::mem::replace(&mut is_seen[vertex], true) {
            match vertex < graph.endpoints {
                true => order.push(vertex),
                false => stack.extend(
                    graph.neighbours[vertex]
                        .iter()
                        .rev()
                        .map(|link| link.0)
                        .filter(|&other| other < vertex),
                ),
            }
        }
    }
    order.extend((0..graph.endpoints).filter(|&endpoint| !is_seen[endpoint]));
    order
}
