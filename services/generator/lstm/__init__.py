"""Engine `lstm`: each line is written from its rhyme backwards, around whatever words the user gave."""
