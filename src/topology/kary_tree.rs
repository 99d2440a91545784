use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::msg::StaticMsg;
use crate::base::options::{Options, Setting};
use std::ops::Range;

/// The option that gives a [`KaryTree`] its arity.
pub const ARITY: Setting =
    Setting::new("arity", StaticMsg::verbatim("2"), description!("Children per node, from 1"));

/// A tree filled level by level: the children of node i are ki+1 to ki+k.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KaryTree {
    nodes: usize,
    arity: usize,
}

/// A node of a tree over arbitrary ids.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TreeNode<Id> {
    /// Its id.
    pub id: Id,
    /// Its parent's id; the root has none.
    pub parent: Option<Id>,
    /// Its children's ids.
    pub children: Vec<Id>,
}

impl KaryTree {
    pub(crate) fn with_options(nodes: usize, options: &Options) -> Result<Self> {
        Ok(Self { nodes, arity: options.whole(ARITY.name, 1..=limits::RANKS)?.unwrap_or(2) })
    }

    /// The tree of arity 1.
    pub fn line(nodes: usize) -> Self {
        Self { nodes, arity: 1 }
    }

    /// The tree over distinct ids given in any order. They are sorted, so the lowest is the root.
    ///
    /// ```
    /// # use allreduce_playground::topology::KaryTree;
    /// let tree = KaryTree::over_ids(vec![40, 7, 12, 9], 2)?;
    /// assert_eq!((tree[0].id, &tree[0].children), (7, &vec![9, 12]));
    /// assert_eq!((tree[3].id, tree[3].parent), (40, Some(9)));
    /// # Ok::<(), allreduce_playground::Error>(())
    /// ```
    pub fn over_ids<Id: Ord + Clone>(mut ids: Vec<Id>, arity: usize) -> Result<Vec<TreeNode<Id>>> {
        ids.sort();
        if arity == 0 {
            return Err(Error::invalid("arity", msg!("it must be at least 1.")));
        }
        if ids.windows(2).any(|pair| pair[0] == pair[1]) {
            return Err(Error::invalid(
                "ids",
                msg!("an id is there twice. Give each node its own id."),
            ));
        }
        let kary_tree = Self { nodes: ids.len(), arity };
        let node = |index: usize| TreeNode {
            id: ids[index].clone(),
            parent: kary_tree.parent(index).map(|parent| ids[parent].clone()),
            children: ids[kary_tree.children(index)].to_vec(),
        };
        Ok((0..ids.len()).map(node).collect())
    }

    /// The number of nodes.
    pub fn nodes(self) -> usize {
        self.nodes
    }

    /// A node's parent; the root has none.
    pub fn parent(self, node: usize) -> Option<usize> {
        Some(node.checked_sub(1)? / self.arity)
    }

    /// A node's children.
    pub fn children(self, node: usize) -> Range<usize> {
        let first_child =
            |node: usize| node.saturating_mul(self.arity).saturating_add(1).min(self.nodes);
        first_child(node)..first_child(node + 1)
    }

    /// The links between a node and the root.
    pub fn depth(self, node: usize) -> usize {
        match self.arity {
            1 => node,
            _ => std::iter::successors(self.parent(node), |&above| self.parent(above)).count(),
        }
    }

    /// The depth of the deepest node.
    pub fn height(self) -> usize {
        self.depth(self.nodes - 1)
    }

    /// The most children that any node has.
    pub fn widest(self) -> usize {
        self.children(0).len()
    }
}
