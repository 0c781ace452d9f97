module.exports = require('robotwise/robots-parser');
