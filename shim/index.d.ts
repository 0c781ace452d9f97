import robotsParser = require('robotwise/robots-parser');

export = robotsParser;
