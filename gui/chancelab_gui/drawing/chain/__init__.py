"""The picture of a small chain of states. Only `painting` needs Qt, so a worker can lay one out."""
