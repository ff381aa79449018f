"""The parts of the learning search. Start reading at ../learner.pyx."""
